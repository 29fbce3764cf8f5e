package lesson

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// lessonKeywords are the lines that start with @ between a lesson's heading and its first step.
func lessonKeywords() map[string]func(*Lesson, []string) error {
	return map[string]func(*Lesson, []string) error{"@part": (*Lesson).readPart, "@added": (*Lesson).readAdded}
}

// summary reads what stands under a lesson's heading, once its steps are known.
func (p *parser) summary(l *Lesson, body []block) {
	for _, b := range body {
		fields := strings.Fields(b.String())
		switch read := lessonKeywords()[fields[0]]; {
		case read != nil && l.Format < 2:
			p.needsFormat(b.at, fields[0])
		case read != nil:
			p.report(b.at, read(l, fields[1:]))
		case isMarked(b.head()):
			p.fail(b.at, `start a step first, with "## kind id: Title"`)
		default:
			l.Summary = strings.TrimSpace(l.Summary + " " + b.String())
		}
	}
}

func (l *Lesson) readPart(title []string) error {
	if l.Part = strings.Join(title, " "); l.Part == "" {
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
