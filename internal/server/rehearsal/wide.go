package rehearsal

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"golang.org/x/crypto/ssh"

	"kernellab/internal/base/plain"
)

// The wide table is the largest that the server's limits allow: a million cells, in 2 MB.
const (
	WideRows     = 2000
	WideFeatures = 499
	wideName     = "wide.csv"
)

// Wide is how a class does when every student works on a wide table of their own at once.
type Wide struct {
	Pictures, Searches int // labs that drew theirs within the round, and grid searches that ended
	MostWaiting        int // jobs that waited for memory, at the ends of the two halves
	Refused            int // times that anything was refused for memory
	PeakBytes          int64
}

// wideTable has single digits, and a label that follows the first of them.
func wideTable() []byte {
	random := rand.New(rand.NewPCG(1, 1))
	var table []byte
	for j := range WideFeatures {
		table = fmt.Appendf(table, "x%d,", j+1)
	}
	table = append(table, "class\n"...)
	for range WideRows {
		first := len(table)
		for range WideFeatures {
			table = append(table, byte('0'+random.IntN(10)), ',')
		}
		table = append(table, 'a'+(table[first]-'0')/5, '\n')
	}
	return table
}

// giveWideTables links one file into every folder, to spare the disk. The server shares nothing between the copies.
func (r *run) giveWideTables() error {
	table, original := wideTable(), r.target.path(wideName)
	if err := os.WriteFile(original, table, 0o600); err != nil {
		return err
	}
	for _, s := range r.class {
		folder := r.target.dir.Student(studentName(s.number)).Files()
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return err
		}
		if name := filepath.Join(folder, wideName); os.Link(original, name) != nil {
			if err := os.WriteFile(name, table, 0o600); err != nil {
				return err
			}
		}
	}
	return nil
}

// wideRound has everyone open the table in a lab, and then search a grid on it. Each half ends
// when all are done or its time is up. To wait for one's turn until then is no failure.
func (r *run) wideRound(ctx context.Context) (err error) {
	if err := r.giveWideTables(); err != nil {
		return err
	}
	r.eachJoining(func(s *student) { s.connect(r.target) })
	r.Progress("the class opening wide tables")
	if r.Wide.Pictures, err = r.allAtOnce(ctx, (*student).openWideTable); err != nil {
		return err
	}
	r.Progress("the class searching grids on wide tables")
	r.Wide.Searches, err = r.allAtOnce(ctx, (*student).searchWideTable)
	return err
}

// allAtOnce returns how many students finished their work within one round.
func (r *run) allAtOnce(ctx context.Context, work func(*student, context.Context) error) (finished int, err error) {
	ctx, stop := context.WithCancel(ctx)
	var class sync.WaitGroup
	defer class.Wait()
	defer stop()
	ended := make(chan bool, len(r.class))
	for _, s := range r.class {
		class.Go(func() {
			if s.dropped == nil {
				if err := work(s, ctx); ctx.Err() == nil {
					s.dropped = err
				}
			}
			ended <- s.dropped == nil
		})
	}
	deadline := time.After(time.Duration(r.Keys) * KeyEvery)
	for left := len(r.class); left > 0; left-- {
		select {
		case succeeded := <-ended:
			if succeeded {
				finished++
			}
		case <-deadline:
			left = 0
		}
	}
	usage, err := r.target.measure(false)
	r.Wide.MostWaiting = max(r.Wide.MostWaiting, usage.Waiting)
	r.Wide.Refused, r.Wide.PeakBytes = usage.Refused, usage.Peak
	return finished, err
}

func (s *student) openWideTable(ctx context.Context) (err error) {
	s.closeLab()
	if s.lab, err = startLab(s.client, wideName); err == nil {
		_, err = s.lab.picture(ctx, nil)
	}
	return err
}

func (s *student) searchWideTable(ctx context.Context) error {
	if err := s.dropReason(); err != nil {
		return err
	}
	s.closeLab()
	return runHeavyJob(ctx, s.client, "tune "+wideName)
}

// runHeavyJob takes the limit on a job's time for a proper end.
func runHeavyJob(ctx context.Context, client *ssh.Client, command string) error {
	session, err := client.NewSession()
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { _ = session.Close() })() // it only ends the job
	output, err := session.CombinedOutput(command)
	if _, exited := errors.AsType[*ssh.ExitError](err); err == nil || exited && strings.Contains(string(output), "of computing for one job") {
		return nil
	}
	return fmt.Errorf("the heavy job %q failed: %w: %s", command, err, plain.Line(string(output)))
}
