package lesson

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// lessonKeyword is a line that starts with @ between a lesson's heading and its first step.
type lessonKeyword struct {
	since   int // the first format that has it
	repeats bool
	read    func(l *Lesson, words []string) error
}

func lessonKeywords() map[string]lessonKeyword {
	date := func(field func(*Lesson) *time.Time) lessonKeyword {
		return lessonKeyword{since: 3, read: func(l *Lesson, words []string) (err error) {
			*field(l), err = ParseDate(strings.Join(words, " "), time.Local)
			return err
		}}
	}
	return map[string]lessonKeyword{
		"@part":   {since: 2, repeats: true, read: (*Lesson).readPart},
		"@added":  {since: 2, repeats: true, read: (*Lesson).readAdded},
		"@graded": {since: 3, read: (*Lesson).readGraded},
		"@vary":   {since: 3, read: (*Lesson).readVary},
		"@opens":  date(func(l *Lesson) *time.Time { return &l.Opens }),
		"@due":    date(func(l *Lesson) *time.Time { return &l.Due }),
	}
}

// summary reads what stands under a lesson's heading, once its steps are known.
func (p *parser) summary(l *Lesson, body []block) {
	given := map[string]place{}
	for _, b := range body {
		fields := strings.Fields(b.String())
		name := fields[0]
		switch k, known := lessonKeywords()[name]; {
		case known && l.Format < k.since:
			p.needsFormat(b.at, name)
		case known && !k.repeats && given[name] != place{}:
			p.fail(b.at, "a lesson has one %s, and this is another", name)
		case known:
			given[name] = b.at
			p.report(b.at, k.read(l, fields[1:]))
		case isMarked(b.head()):
			p.fail(b.at, `start a step first, with "## kind id: Title"`)
		default:
			l.Summary = strings.TrimSpace(l.Summary + " " + b.String())
		}
	}
	if !l.Due.IsZero() && !l.Opens.Before(l.Due) {
		p.fail(given["@due"], "the lesson must open before it is due")
	}
}

func (l *Lesson) readGraded(words []string) error {
	l.Graded = true
	if len(words) > 0 {
		return errors.New("@graded stands alone: give the date with @due")
	}
	return nil
}

func (l *Lesson) readVary(words []string) error {
	l.Varies = slices.Equal(words, []string{"seed"})
	if !l.Varies {
		return errors.New(`write "@vary seed": only the seed can vary`)
	}
	return nil
}

func (l *Lesson) readPart(title []string) error {
	l.Part = strings.Join(title, " ")
	if l.Part == "" {
		return errors.New("nothing follows @part")
	}
	return nil
}

func (l *Lesson) readAdded(fields []string) error {
	usage := errors.New(`write "@added YEAR-MONTH-DAY", then the ids of the steps`)
	if len(fields) < 2 {
		return usage
	}
	day, err := time.Parse(time.DateOnly, fields[0])
	if err != nil {
		return usage
	}
	for _, id := range fields[1:] {
		at := slices.IndexFunc(l.Steps, func(s *Step) bool { return s.ID == id })
		if at < 0 {
			return fmt.Errorf("this lesson has no step %.40q", id)
		}
		l.Steps[at].Added = day
	}
	return nil
}
