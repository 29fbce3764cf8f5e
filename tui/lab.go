package tui

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"maps"
	"slices"
	"time"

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
		l.panes = append(l.panes, classPane{})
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
		l.say(look.Accent, "New to kernels? Press 0 for the guided course. Any other key hides this.")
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

// The lab's own messages.
type (
	mailMsg  struct{}
	frameMsg struct{}
	roomMsg  struct{}
)

func (l *lab) await(signal <-chan struct{}, msg tea.Msg) tea.Cmd {
	return func() tea.Msg {
		select {
		case <-signal:
			return msg
		case <-l.jobs.ctx.Done():
			return nil
		}
	}
}

// Init implements tea.Model.
func (l *lab) Init() tea.Cmd {
	l.frame.AltScreen = true
	commands := []tea.Cmd{tea.RequestBackgroundColor, l.await(l.jobs.mail.full, mailMsg{})}
	if seat := l.school.seat; seat != nil {
		commands = append(commands, l.await(seat.Changed(), roomMsg{}))
	}
	return tea.Batch(commands...)
}

// Update implements tea.Model.
func (l *lab) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var command tea.Cmd
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		command = l.press(msg)
	case tea.PasteMsg:
		l.paste(msg)
	case tea.MouseClickMsg, tea.MouseMotionMsg, tea.MouseReleaseMsg:
		l.point(msg.(tea.MouseMsg))
	case tea.WindowSizeMsg:
		l.size = clamp(msg.Width, msg.Height)
	case tea.ColorProfileMsg:
		l.profile = msg.Profile
		l.restyle()
	case tea.BackgroundColorMsg:
		l.dark = msg.IsDark()
		l.restyle()
	case mailMsg:
		l.receive()
		command = l.await(l.jobs.mail.full, mailMsg{})
	case roomMsg:
		if command = l.await(l.school.seat.Changed(), roomMsg{}); !l.hearRoom() {
			return l, command
		}
		return l, tea.Batch(command, l.drawSoon(250*time.Millisecond))
	case frameMsg:
		if l.frameDue = false; !l.stale {
			return l, nil
		}
		l.present()
		return l, nil
	default:
		return l, nil
	}
	l.submit()
	// Most jobs end within a frame, and waiting for them saves drawing, and sending, two.
	if l.jobs.busy() {
		return l, tea.Batch(command, l.drawSoon(25*time.Millisecond))
	}
	l.present()
	return l, command
}

// present saves the place only now, so that the disk does not hold up the picture.
func (l *lab) present() {
	l.stale = false
	l.compose()
	l.savePlace()
}

// View implements tea.Model.
func (l *lab) View() tea.View { return l.frame }

func (l *lab) drawSoon(delay time.Duration) tea.Cmd {
	if l.stale = true; l.frameDue {
		return nil
	}
	l.frameDue = true
	return tea.Tick(delay, func(time.Time) tea.Msg { return frameMsg{} })
}

func (l *lab) receive() {
	for _, call := range l.jobs.collect() {
		call(l)
	}
	l.noticeData()
	l.noticeErrand()
	l.noticeTask()
}

// submit asks for what the screen needs now, and stops the rest.
func (l *lab) submit() {
	l.jobs.want(l.jobs.slot(summarySlot), l.bench, summaryRequest{l.exp})
	l.jobs.want(l.jobs.slot(cardSlot), l.bench, l.cardRequest())
	s := l.scene()
	for _, p := range slices.Concat(l.panes, []pane{opener{}}) {
		var r request
		if p.name() == s.pane.name() && !l.cramped() {
			r = s.pane.request(s)
		}
		l.jobs.want(l.jobs.slot(p.name()), l.bench, r)
	}
}

// finish does without a terminal what Update does, until no work is left.
func (l *lab) finish() error {
	for l.submit(); l.jobs.busy(); l.submit() {
		select {
		case <-l.jobs.mail.full:
			l.receive()
		case <-l.jobs.ctx.Done():
			return l.jobs.ctx.Err()
		}
	}
	return nil
}
