package rehearsal

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/crypto/ssh"
)

// student is one connection. Even numbers follow the lesson, and odd ones experiments of their own.
type student struct {
	number  int
	client  *ssh.Client
	lab     *lab
	pressed int
	dropped error
}

// openLab opens a new lab. In an experiment of one's own, each round has its own seed and so nothing in the cache.
func (s *student) openLab(ctx context.Context, target *serverProcess, lesson string, round int) {
	s.connect(target)
	if s.dropped != nil {
		return
	}
	args := "--lesson " + lesson
	if s.number%2 == 1 {
		sets := []string{"moons", "rings", "xor", "spirals"}
		args = fmt.Sprintf("--pane boundary --data %s --seed %d --kernel rbf --gamma 0.02", sets[s.number/2%len(sets)], 1000*round+s.number+1)
		s.pressed = 0
	}
	s.closeLab()
	s.lab, s.dropped = startLab(s.client, args)
	if s.dropped == nil {
		_, s.dropped = s.lab.picture(ctx, time.After(timeout))
	}
}

func (s *student) connect(target *serverProcess) {
	if s.dropped == nil && s.client == nil {
		s.client, s.dropped = target.dial(s.number)
	}
}

func (s *student) closeLab() {
	if s.lab != nil {
		s.lab.close()
		<-s.lab.ended
		s.lab = nil
	}
}

// key sweeps the control under the cursor up and down again: far in one's own experiment,
// which starts low, and a few steps around the lesson's value.
func (s *student) key() string {
	reach, at := 10, s.pressed
	if s.number%2 == 0 {
		reach, at = 4, s.pressed+2
	}
	s.pressed++
	if at/reach%2 == 0 {
		return right
	}
	return left
}

// pressKeys presses a key at each of the times, or as soon after as the last picture has come.
func (s *student) pressKeys(ctx context.Context, times []time.Time) (waits []time.Duration) {
	for _, at := range times {
		if s.dropped != nil || pause(ctx, time.Until(at)) != nil {
			break
		}
		var wait time.Duration
		wait, s.dropped = s.lab.press(ctx, s.key())
		if s.dropped == nil {
			waits = append(waits, wait)
		}
	}
	return waits
}

// dropReason returns why the student was dropped, if so.
func (s *student) dropReason() error {
	if s.dropped != nil || s.lab == nil {
		return s.dropped
	}
	select {
	case <-s.lab.ended:
		return s.lab.why
	default:
		return nil
	}
}

func (s *student) disconnect() {
	if s.client != nil {
		_ = s.client.Close() // it may have been dropped already
	}
}

// runHeavyJobs runs the heaviest jobs that the server allows, one after another, until ctx ends.
func runHeavyJobs(ctx context.Context, target *serverProcess, number, points int) error {
	client, err := target.dial(number)
	if err != nil {
		return err
	}
	defer func() { _ = client.Close() }() // it only ends the job
	defer context.AfterFunc(ctx, func() { _ = client.Close() })()
	for round := 0; ; round++ {
		job := []string{"tune --cv 10", "spectrum"}[(number+round)%2]
		err := runHeavyJob(ctx, client, fmt.Sprintf("%s --data spirals --noise 0.5 --n %d --seed %d", job, points, 1000*round+number))
		if ctx.Err() != nil {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err()
}
