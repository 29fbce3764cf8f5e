package tui

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"maps"
	"slices"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"kernellab/engine"
	"kernellab/internal/experiment"
	"kernellab/internal/files"
	"kernellab/internal/lesson"
	"kernellab/internal/plain"
	"kernellab/tui/internal/look"
)

// SampleRows is the size of the sample through which a larger table is explored.
const SampleRows = 2000

// state is what undo takes back.
type state struct {
	exp  experiment.Experiment
	view map[string]string // the panes' settings, by "pane.name"; replaced, never changed
}

// lab is the Bubble Tea model.
type lab struct {
	state
	announced experiment.Source // the last table whose reading was reported
	parsed    struct {
		spec   string
		kernel engine.Kernel
	}
	history history
	memory  memory

	panes     []pane
	at        int
	opener    *opener // shown in place of the pane while a file is chosen
	revisions int     // counts the files opened
	mode      string
	cursor    cursor
	focus     string // the control under the cursor
	prompt    *prompt
	sheet     *sheet
	notice    notice
	school    school

	bench  *experiment.Bench
	folder files.Folder // the bench's own, without a pasted table
	jobs   *jobs
	keeper *keeper
	stop   context.CancelFunc

	size        image.Point
	profile     colorprofile.Profile
	dark, ascii bool
	theme       *look.Theme
	frame       tea.View
	drawn       drawn
	stale       bool // the frame is behind the lab
	frameDue    bool
}

// notice is a message that stays until the next key.
type notice struct {
	role look.Role
	text string
}

func newLab(ctx context.Context, o Options) (l *lab, err error) {
	ctx, stop := context.WithCancel(ctx)
	defer func() {
		if err != nil {
			stop()
		}
	}()
	if o.Client == nil {
		o.Client = engine.NewPool(engine.PoolOptions{}).Client()
	}
	if o.Bench == nil {
		o.Bench = experiment.NewBench()
	}
	if o.Course == nil {
		if o.Course, err = lesson.Builtin(); err != nil {
			return nil, err
		}
	}
	o.Bench.Sample = SampleRows
	l = &lab{
		state: state{exp: cmp.Or(o.Experiment, experiment.Default())},
		panes: panes(), bench: o.Bench, folder: o.Bench.Folder, jobs: newJobs(ctx, o.Client), stop: stop,
		school: school{course: o.Course, progress: o.State.Clone(), seat: o.Seat},
		size:   image.Pt(80, 24), profile: colorprofile.TrueColor, dark: true, ascii: o.ASCII,
	}
	l.keeper = &keeper{store: o.Store, dir: o.Dir, mail: &l.jobs.mail}
	if o.Seat != nil && o.Seat.Teacher() {
		l.panes, l.school.roll = append(l.panes, classPane{}), o.Seat.Roll()
	}
	l.restyle()
	if err := l.begin(o); err != nil {
		return nil, err
	}
	return l, l.exp.Check()
}

// begin opens the lesson and pane that were asked for, or else those that were left open.
func (l *lab) begin(o Options) error {
	if o.Lesson != "" {
		found := o.Course.Find(o.Lesson)
		if found == nil {
			return fmt.Errorf("there is no lesson %q: kernellab lesson list names them", o.Lesson)
		}
		l.openLesson(found)
		l.exp = cmp.Or(o.Experiment, l.exp)
	} else {
		l.resume(o.State)
	}
	l.history = history{}
	switch {
	case o.Notice != "":
		l.say(look.Warn, o.Notice)
	case l.school.lesson == nil && len(o.State.Progress) == 0 && l.exp.File == "":
		l.say(look.Accent, "New to kernels? Press 0 for the guided course.")
	}
	return l.setView(cmp.Or(o.Pane, l.pane().name()), o.Settings)
}

// close waits for the jobs to end and the work to be saved.
func (l *lab) close() error {
	l.savePlace()
	l.stop()
	l.jobs.running.Wait()
	return l.keeper.flush()
}

func (l *lab) restyle() { l.theme = look.New(l.profile, l.dark, l.ascii) }

func (l *lab) pane() pane {
	if l.opener != nil {
		return *l.opener
	}
	return l.panes[l.at]
}

func (l *lab) slot() *slot { return l.jobs.slot(l.pane().name()) }

func (l *lab) scene() scene {
	if l.parsed.spec != l.exp.Kernel {
		l.parsed.spec, l.parsed.kernel = l.exp.Kernel, kernelOf(l.exp.Kernel)
	}
	s := scene{typed: l.parsed.kernel, state: l.state, pane: l.pane(), mode: l.mode, cursor: l.cursor, theme: l.theme, school: l.school}
	if l.jobs != nil {
		s.summary, _ = l.jobs.slot(summarySlot).result.(*summary)
		s.latest = l.slot().result
		at := l.layout()
		s.area, s.sideWidth = at.picture.Size(), at.sidebar.Dx()-4
	}
	return s
}

func (l *lab) say(role look.Role, text string) { l.notice = notice{role, plain.Line(text)} }

func (l *lab) complain(err error) {
	if err != nil {
		l.say(look.Bad, sentence(err.Error()))
	}
}

func (l *lab) show(at int) { l.at, l.opener, l.mode, l.cursor = at, nil, "", cursor{} }

// setView shows a pane with some of its settings changed, or changes nothing.
func (l *lab) setView(name string, settings map[string]string) error {
	at := slices.IndexFunc(l.panes, func(p pane) bool { return p.name() == name })
	if at < 0 {
		return unknownPane(name)
	}
	s, focus := l.scene(), l.focus
	s.pane = l.panes[at]
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		if key == "focus" {
			if focus = settings[key]; !isControl(s, focus) {
				return fmt.Errorf("there is no control %q to put the cursor on", focus)
			}
			continue
		}
		var err error
		if s.state, err = s.with(key, settings[key]); err != nil {
			return err
		}
	}
	l.show(at)
	l.state, l.focus = s.state, focus
	return nil
}
