package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"image"
	"image/color"
	"path/filepath"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/files"
	"kernellab/internal/experiment"
	"kernellab/internal/lesson"
	"kernellab/internal/lesson/store"
	"kernellab/tui/internal/course"
	"kernellab/tui/internal/jobs"
	"kernellab/tui/internal/look"
	"kernellab/tui/internal/overlay"
	"kernellab/tui/internal/pane"
	"kernellab/tui/internal/panes/open"
	"kernellab/tui/internal/progress"
	"kernellab/tui/internal/sidebar"
	"kernellab/tui/internal/wording"
)

// state is what undo takes back.
type state struct {
	exp    experiment.Experiment
	values pane.Values
	offer  *lesson.Setup // the teacher's, from which the experiment was made; nil for none
}

// lab is the Bubble Tea model.
type lab struct {
	state
	history history
	parsed  struct {
		spec   string
		kernel engine.Kernel
	}

	tabs       []tab
	at         int
	opener     *open.Pane
	opening    bool // the opener is shown in place of the pane
	mode       string
	sidebar    *sidebar.Sidebar
	course     *course.Player
	resting    resting
	class      classState
	prompt     *overlay.Prompt
	sheet      *overlay.Sheet
	finder     *overlay.Finder
	notice     notice
	unfolded   bool    // all the controls and figures are shown
	invited    bool    // the invitation to the course was taken or dismissed
	projecting bool    // only the picture and its sentence are shown
	command    tea.Cmd // what the last key asks of the terminal

	ctx       context.Context
	stop      context.CancelFunc
	workspace *analysis.Workspace
	folder    files.Folder // the workspace's own, without a pasted table
	jobs      *jobs.Runner
	summary   jobs.Slot[experiment.Experiment, analysis.Summary]
	client    *engine.Client
	remote    bool // it runs on a server
	composed  time.Time
	restoring restoring
	asked     experiment.Source // the last whose question opened the preview
	announced experiment.Source // the last table whose reading was reported
	writing   bool              // a file is being written
	saver     *progress.Saver
	saved     place
	dir       string

	size        image.Point
	profile     colorprofile.Profile
	dark, ascii bool
	themeGiven  bool        // dark is the user's choice, whatever the terminal says
	background  color.Color // nil unless the terminal has told it
	sharp       sharp
	theme       *look.Theme
	frame       tea.View
	drawn       drawn
	stale       bool      // the frame is behind the lab
	frameDue    time.Time // while it is
	tickDue     bool
	room        map[string]room // by pane
}

// notice is a message that stays until the next key.
type notice struct {
	role look.Role
	text string
}

func newLab(ctx context.Context, o Options) (*lab, error) {
	o, err := o.complete()
	if err != nil {
		return nil, err
	}
	l := &lab{
		state:     state{exp: cmp.Or(o.Experiment, experiment.Default())},
		workspace: o.Workspace, folder: o.Workspace.Folder, client: o.Client, dir: o.Dir, class: classState{seat: o.Seat},
		size: image.Pt(80, 24), profile: colorprofile.TrueColor, ascii: o.ASCII, room: map[string]room{},
		dark: o.Theme != "light", themeGiven: o.Theme != "", sharp: sharp{wanted: o.Sharp, seed: maphash.MakeSeed()},
		resting: resting{after: usualRest},
	}
	l.ctx, l.stop = context.WithCancel(ctx)
	l.jobs = jobs.NewRunner(l.ctx, o.Client)
	l.saver = progress.NewSaver(o.State, o.Store, o.Seat, l.jobs.Post, func(text string) { l.Say(look.Warn, text) })
	l.sidebar, l.opener, l.course = sidebar.New(l), open.New(l), course.New(l, o.Course, o.Student, l.saver, o.Clock)
	l.tabs = panes(l.course)
	if l.teaching() {
		l.class.roll = o.Seat.Roll()
		l.tabs = append(l.tabs, l.classTab())
	}
	l.restyle()
	if err := cmp.Or(l.begin(o), l.exp.Check()); err != nil {
		l.stop()
		return nil, errors.Join(err, l.saver.Close())
	}
	return l, nil
}

// begin opens the lesson and pane that were asked for, or else those that were left open.
func (l *lab) begin(o Options) error {
	if o.Lesson != "" {
		found, step := l.course.Course().FindStep(o.Lesson)
		if found == nil {
			return fmt.Errorf("there is no lesson %q: kernellab lesson list names them", o.Lesson)
		}
		if err := l.course.View().CheckOpened(found); err != nil {
			return err
		}
		if step == nil {
			l.showError(l.course.OpenLesson(found))
		} else {
			l.showError(l.course.Resume(found.ID, step.ID))
		}
		l.exp = cmp.Or(o.Experiment, l.exp)
	} else {
		left := l.exp
		l.showError(l.course.Resume(o.State.Lesson, o.State.Step))
		l.exp = left
	}
	l.history = history{}
	if o.State.Offered && slices.Equal(l.exp.Args(), o.State.Experiment) {
		l.offer = &lesson.Setup{Experiment: l.exp, Pane: l.paneName()}
	}
	l.Say(look.Warn, o.Notice)
	l.unfolded, l.invited = o.State.Unfolded, o.State.Invited || l.course.Lesson() != nil || len(o.State.Progress) > 0
	return l.setView(cmp.Or(o.Pane, l.paneName()), o.Settings)
}

// close waits for the jobs to end and the work to be saved.
func (l *lab) close() error {
	l.course.MarkTask()
	l.course.Leave()
	l.savePlace()
	l.stop()
	l.jobs.Wait()
	return l.saver.Close()
}

func (l *lab) restyle() {
	l.theme = look.New(l.profile, l.dark, l.ascii)
	l.theme.Sharp = l.isSharp()
}

func (l *lab) showError(err error) {
	if err != nil {
		l.Say(look.Bad, wording.Error(err))
	}
}

// place is where a lab resumes.
type place struct {
	exp                        experiment.Experiment
	pane, lesson, step         string
	offered, unfolded, invited bool
}

func (l *lab) savePlace() {
	now := place{exp: l.exp, pane: l.paneName(), unfolded: l.unfolded, invited: l.invited}
	now.offered = l.offer != nil && l.offer.Experiment == l.exp
	now.lesson, now.step = l.course.Place()
	if now == l.saved {
		return
	}
	sameStep := l.saved != place{} && now.lesson == l.saved.lesson && now.step == l.saved.step
	l.saved = now
	piped := now.exp.File == "-"
	if file := now.exp.File; file != "" && l.dir != "" && !filepath.IsAbs(file) && file[0] != '~' {
		now.exp.File = filepath.Join(l.dir, file)
	}
	change := func(s *store.State) {
		s.Pane, s.Lesson, s.Step = now.pane, now.lesson, now.step
		s.Unfolded, s.Invited = now.unfolded, now.invited
		if !piped {
			s.Experiment, s.Offered = now.exp.Args(), now.offered
		}
	}
	if l.remote && sameStep {
		l.saver.SavePlace(change) // a write for each key would take much of a class's processor time
	} else {
		l.saver.Save(change, nil)
	}
}
