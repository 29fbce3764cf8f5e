package lesson

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"kernellab/internal/experiment"
)

const (
	latestFormat = 3
	maxChoices   = 9 // one key each
)

var (
	lessonHeading = regexp.MustCompile(`^# +([a-z][a-z0-9-]*): +(.+)$`)
	stepHeading   = regexp.MustCompile(`^## +(\w+) +([a-z][a-z0-9-]*): +(.+)$`)
	choiceMark    = regexp.MustCompile(`^- \[([ xX]?)\]`)
)

// parser gathers a course from files, and goes on after a mistake so as to report them all.
type parser struct {
	course   Course
	problems []error
}

func (p *parser) fail(at place, format string, args ...any) {
	p.problems = append(p.problems, at.problem(format, args...))
}

// report notes err, if there is one, at the given place unless it knows a better.
func (p *parser) report(at place, err error) {
	if err != nil {
		p.problems = append(p.problems, placed(at, err))
	}
}

func placed(at place, err error) Problem {
	if known, ok := errors.AsType[Problem](err); ok {
		return known
	}
	return at.problem("%v", err)
}

func (p *parser) file(name, text string) {
	all := blocks(name, text)
	if !startsWithFormat(all) {
		p.fail(place{name, 1}, "a lesson file starts with the line %q", formatLine(latestFormat))
		return
	}
	if at := strings.IndexRune(text, unicode.ReplacementChar); at >= 0 {
		p.fail(place{name, 1 + strings.Count(text[:at], "\n")}, "this line is not plain UTF-8 text: save the file as UTF-8")
	}
	// The line may repeat, so that files joined end to end are still a course.
	var body []block
	format, formatAt := 0, map[place]int{}
	for _, b := range all {
		if !strings.HasPrefix(b.head(), "@format") {
			body, formatAt[b.at] = append(body, b), format
		} else if format = readFormat(b); format == 0 {
			p.fail(b.at, "this kernellab reads up to %q, not %.40q: a later format needs a later kernellab", formatLine(latestFormat), b)
			return
		}
	}
	before, sections := split(body, func(head string) bool { return strings.HasPrefix(head, "#") && !strings.HasPrefix(head, "##") })
	if len(before) > 0 {
		p.fail(before[0].at, `start a lesson first, with "# id: Title"`)
	}
	for _, section := range sections {
		if strings.EqualFold(section[0].head(), "# glossary") {
			p.glossary(section[1:])
		} else {
			p.lesson(section[0], section[1:], formatAt[section[0].at])
		}
	}
}

func startsWithFormat(all []block) bool {
	return len(all) > 0 && strings.HasPrefix(all[0].head(), "@format")
}

func formatLine(format int) string { return fmt.Sprint("@format ", format) }

// readFormat returns zero for a format that it does not know.
func readFormat(b block) int {
	for format := 1; format <= latestFormat; format++ {
		if strings.Join(strings.Fields(b.String()), " ") == formatLine(format) {
			return format
		}
	}
	return 0
}

func (p *parser) needsFormat(at place, what string) {
	p.fail(at, "%s needs a later format: start the file with %q", what, formatLine(latestFormat))
}

// split cuts before each heading, and returns what precedes the first on its own.
func split(all []block, isHeading func(head string) bool) (before []block, sections [][]block) {
	for _, b := range all {
		switch {
		case isHeading(b.head()):
			sections = append(sections, []block{b})
		case sections == nil:
			before = append(before, b)
		default:
			sections[len(sections)-1] = append(sections[len(sections)-1], b)
		}
	}
	return before, sections
}

func (p *parser) glossary(entries []block) {
	for _, b := range entries {
		entry, isItem := strings.CutPrefix(b.String(), "- ")
		name, meaning, ok := strings.Cut(entry, ": ")
		if !isItem || !ok {
			p.fail(b.at, `write a glossary entry as "- name: meaning", and indent its further lines`)
		}
		p.course.Glossary = append(p.course.Glossary, Term{name, meaning})
	}
}

func (p *parser) lesson(heading block, body []block, format int) {
	l := &Lesson{Format: format, at: heading.at}
	if m := lessonHeading.FindStringSubmatch(heading.head()); m == nil {
		p.fail(l.at, `write a lesson's heading as "# id: Title", with an id of small letters, digits and hyphens`)
	} else if l.ID, l.Title = m[1], m[2]; p.course.Find(l.ID) != nil {
		first := p.course.Find(l.ID).at
		p.fail(l.at, "the lesson id %q is already used at %s:%d", l.ID, first.file, first.line)
	}
	p.course.Lessons = append(p.course.Lessons, l)

	summary, steps := split(body, func(head string) bool { return strings.HasPrefix(head, "##") })
	last := &Step{Lesson: l, Setup: Setup{Pane: "boundary", Experiment: experiment.Default()}}
	seen := map[string]place{}
	for _, section := range steps {
		s := p.step(section[0], section[1:], last)
		if s == nil {
			continue
		}
		if first, ok := seen[s.ID]; ok {
			p.fail(s.at, "the step id %q is already used on line %d", s.ID, first.line)
		}
		l.Steps, last, seen[s.ID] = append(l.Steps, s), s, s.at
	}
	p.summary(l, summary)
	if last.Kind != Recall {
		p.fail(l.at, `this lesson does not end on a "## recall id: Title" step`)
	}
}

func (p *parser) step(heading block, body []block, previous *Step) *Step {
	m := stepHeading.FindStringSubmatch(heading.head())
	if m == nil {
		p.fail(heading.at, `write a step's heading as "## kind id: Title", with an id of small letters, digits and hyphens`)
		return nil
	}
	s := &Step{
		Kind: Kind(m[1]), ID: m[2], Title: m[3], at: heading.at, setAt: heading.at,
		Lesson: previous.Lesson, Setup: previous.Setup, paneAt: previous.paneAt, changes: previous.changes,
	}
	if !slices.Contains([]Kind{Explain, Task, Choice, Number, Written, Recall}, s.Kind) {
		p.fail(s.at, "there is no kind of step %.40q: choose from explain, task, choice, number, written, recall", s.Kind)
		return nil
	}
	if s.Kind == Written && s.Lesson.Format < 2 {
		p.needsFormat(s.at, "a written step")
	}
	// The focus is not inherited: this step's kernel may lack that control.
	s.Settings = maps.Clone(previous.Settings)
	delete(s.Settings, focusSetting)
	if s.Kind == Task || s.Judged() {
		s.Points = 1
	}
	// With more tries, guessing would find a choice. A number leaves room for a slip of the fingers.
	s.Tries = map[Kind]int{Choice: 1, Number: 3}[s.Kind]
	if s.Kind == Task {
		s.kept = dataControls()
	}

	var keyed []block
	for _, b := range body {
		switch {
		case b.head()[0] == '@':
			keyed = append(keyed, b)
		case choiceMark.MatchString(b.head()):
			p.report(b.at, s.addChoice(b))
		default:
			paragraph, err := parseTemplate(b)
			p.report(b.at, err)
			s.text = append(s.text, paragraph)
		}
	}
	if len(s.text) == 0 {
		p.fail(s.at, "this step has no text")
	}
	p.keywords(s, keyed)
	if s.Question() == Number {
		s.readKey()
	}
	if s.Question() == Choice {
		p.report(s.at, s.checkChoices())
	} else if s.choices != nil {
		p.fail(s.at, "this task has choices, and no @predict that asks the question")
	}
	return s
}

func (s *Step) addChoice(b block) error {
	if s.Kind != Choice && s.Kind != Task {
		return errors.New("only a choice step, or a task's prediction, has choices")
	}
	mark := choiceMark.FindStringSubmatch(b.head())
	b = b.without(len(mark[0]))
	text, textErr := parseTemplate(block{b.at, b.lines[:1]})
	reason, reasonErr := parseTemplate(block{b.at, b.lines[1:]})
	s.choices = append(s.choices, choice{text, reason, strings.EqualFold(mark[1], "x")})
	if len(b.lines) == 1 || b.head() == "" {
		return errors.New("a choice needs its text, and its reason on an indented line below")
	}
	return errors.Join(textErr, reasonErr)
}

func (s *Step) checkChoices() error {
	right := 0
	for _, c := range s.choices {
		if c.right {
			right++
		}
	}
	if n := len(s.choices); n < 2 || n > maxChoices {
		return s.at.problem(`a question needs 2 to %d choices, written "- [ ] text", and this has %d`, maxChoices, n)
	}
	if right != 1 {
		return s.at.problem(`mark one choice as right with "- [x]", not %d`, right)
	}
	return nil
}
