package lesson

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"kernellab/internal/analysis"
	"kernellab/internal/base/files"
)

// Handout returns the course as Markdown for students: every step with the command that shows
// its experiment, no answers, and the glossary. It has the steps only of the lessons that are shown.
func Handout(ctx context.Context, w *analysis.Workspace, c *Course, shown func(*Lesson) bool) (string, error) {
	p := page{folder: w.Folder, servedNames: c.servedNames}
	if err := c.write(ctx, w, &p, func(s *Step) bool { return shown(s.Lesson) }, p.question); err != nil {
		return "", err
	}
	p.paragraph("# Glossary")
	for _, t := range c.Glossary {
		p.item("-", "**"+escape(t.Name)+"**: "+escape(t.Meaning))
	}
	return p.String(), nil
}

// Key returns every question's answer with its reasons, and every task's solution, as Markdown.
func Key(ctx context.Context, w *analysis.Workspace, c *Course) (string, error) {
	p := page{folder: w.Folder, servedNames: c.servedNames}
	asks := func(s *Step) bool { return s.Kind != Explain && s.Kind != Recall }
	if err := c.write(ctx, w, &p, asks, p.answer); err != nil {
		return "", err
	}
	return p.String(), nil
}

func (c *Course) write(ctx context.Context, w *analysis.Workspace, p *page, wanted func(*Step) bool, rest func(*Step, *Card)) error {
	for i, l := range c.Lessons {
		p.paragraph(fmt.Sprintf("# %d. %s", i+1, escape(l.Title)))
		p.paragraph(escape(l.Summary))
		if !l.Due.IsZero() {
			p.paragraph("Due " + FormatDate(l.Due) + ".")
		}
		for j, s := range l.Steps {
			if !wanted(s) {
				continue
			}
			card, err := s.Card(ctx, w)
			if err != nil {
				return err
			}
			p.paragraph(fmt.Sprintf("## %d.%d %s", i+1, j+1, escape(s.Title)))
			rest(s, card)
		}
	}
	return nil
}

// page is a Markdown document in the making.
type page struct {
	strings.Builder
	folder      files.Folder // the reader's
	servedNames map[string]string
	inList      bool
}

func (p *page) paragraph(text string) {
	if text == "" {
		return
	}
	if p.Len() > 0 {
		p.WriteString("\n")
	}
	p.WriteString(text + "\n")
	p.inList = false
}

func (p *page) item(mark, text string) {
	if !p.inList {
		p.WriteString("\n")
	}
	p.WriteString(mark + " " + text + "\n")
	p.inList = true
}

func (p *page) command(label string, s Setup) {
	s.Experiment.File = cmp.Or(p.servedNames[s.Experiment.File], listedName(p.folder, s.Experiment.File))
	p.paragraph(label + " `" + s.Command() + "`")
}

func (p *page) text(text string) {
	for paragraph := range strings.SplitSeq(text, "\n") {
		p.paragraph(escape(paragraph))
	}
}

// opening writes what comes before the choices: a task's prediction, or any other step's text.
func (p *page) opening(s *Step, c *Card) {
	if s.Kind != Task {
		p.text(c.Text)
	} else if c.Prediction != "" {
		p.text("Predict first. " + c.Prediction)
	}
}

func (p *page) task(s *Step, c *Card) {
	p.text(c.Text)
	for _, g := range s.goals {
		p.item("- [ ]", escape(g.String()))
	}
}

func (p *page) question(s *Step, c *Card) {
	p.opening(s, c)
	for i, text := range c.Choices {
		p.item(fmt.Sprint(i+1, "."), escape(text))
	}
	if blank := strings.Repeat(`\_`, 10); s.Question() == Number {
		p.paragraph("Answer (" + c.Precision + "): " + blank)
	} else if s.Question() == Written {
		p.paragraph("Answer: " + blank)
	}
	if s.Kind == Task {
		p.task(s, c)
	}
	switch {
	case s.Kind == Recall:
	case s.Lesson.Varies && s.Lesson.shift == 0: // the reader's seed is another
		p.paragraph("In the lab: `kernellab --lesson " + s.Lesson.ID + "." + s.ID + "`")
	default:
		p.command("In the lab:", s.Setup)
	}
}

func (p *page) answer(s *Step, c *Card) {
	p.opening(s, c)
	for i, text := range c.Choices {
		text = escape(text)
		if s.choices[i].right {
			text = "**" + text + "** (right)"
		}
		p.item(fmt.Sprint(i+1, "."), text+" — "+escape(c.reasons[i]))
	}
	for i, n := range c.numbers.known {
		if i == 0 {
			p.paragraph("Answer: **" + n.text + "**. " + escape(n.reason))
		} else {
			p.item("-", "If "+n.text+": "+escape(n.reason))
		}
	}
	if s.Kind == Task {
		p.task(s, c)
		p.command("One solution:", s.Solution)
	}
	if s.Reveal != nil {
		p.command("The outcome:", *s.Reveal)
	}
	p.paragraph(escape(c.After))
	for _, hint := range c.Hints {
		p.paragraph("Hint: " + escape(hint))
	}
}

// escape keeps a formula such as 2*x1*z1 from turning into emphasis.
func escape(text string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "_", `\_`, "`", "\\`", "<", `\<`, "[", `\[`).Replace(text)
}
