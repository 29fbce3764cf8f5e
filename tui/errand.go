package tui

import (
	"context"
	"errors"

	"kernellab/internal/experiment"
	"kernellab/internal/files"
	"kernellab/internal/sched"
)

// errand is a job that is done once, and ends in a notice. Its address tells it from others.
type errand struct {
	do func(context.Context, *experiment.Bench) (func(*lab), error)
}

func (e *errand) run(ctx context.Context, b *experiment.Bench, _ func(result)) (result, error) {
	then, err := e.do(ctx, b)
	return errandResult{then: then}, err
}

type errandResult struct {
	answer
	then func(*lab)
}

const errandSlot = "errand"

// send starts an errand, unless another is under way.
func (l *lab) send(do func(context.Context, *experiment.Bench) (func(*lab), error)) error {
	slot := l.jobs.slot(errandSlot)
	if slot.job != nil {
		return errors.New("the last file is still being written")
	}
	l.jobs.want(slot, l.bench, &errand{do})
	return nil
}

// noticeErrand reports on an errand that has ended.
func (l *lab) noticeErrand() {
	slot := l.jobs.slot(errandSlot)
	done, ok := slot.result.(errandResult)
	l.complain(slot.err)
	if slot.result, slot.err = nil, nil; ok {
		done.then(l)
	}
}

// write gives up the job's processor while the disk works.
func write(ctx context.Context, folder files.Folder, name string, data []byte) (err error) {
	stopped := sched.Wait(ctx, func() { err = folder.WriteFile(name, data) })
	return errors.Join(err, stopped)
}
