package server_test

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"kernellab/internal/server"
)

// smallMemory gives one job 9 MB, all jobs 19 MB, and the labs' results 9 MB.
const smallMemory = "48MiB"

func wideTable(rows, features int) string {
	random := rand.New(rand.NewPCG(1, 1))
	var text strings.Builder
	for range rows {
		for range features {
			fmt.Fprint(&text, random.IntN(10), ",")
		}
		fmt.Fprintln(&text, []string{"a", "b"}[random.IntN(2)])
	}
	return text.String()
}

func TestASmallBudgetServesEveryoneInTurn(t *testing.T) {
	t.Parallel()
	config, keys := rosterConfig(t)
	c, _ := launch(t, config, "--memory", smallMemory)
	data := wideTable(200, 300)
	var all sync.WaitGroup
	for i := range 8 {
		p := c.join("", keys[i%2].auth())
		session := p.session(false)
		all.Go(func() { wantFit(t, p.runIn(session, "fit - --json", data).stdout, 200) })
	}
	all.Wait()
	if usage := must(server.Measure(c.dir(), false))(t); usage.Refused != 0 || usage.Waiting != 0 {
		t.Errorf("at the end: %+v", usage)
	}
	o := c.join("", keys[2].auth()).run("spectrum --data moons --n 2000")
	if wantIn(t, o.stderr, "MB, and the limit for one job is 9 MB"); o.status != 1 {
		t.Errorf("what can never fit gives %+v", o)
	}
}

func TestAStudentSeesTheWaitAndQuickJobsPass(t *testing.T) {
	t.Parallel()
	config, keys := rosterConfig(t)
	c, _ := launch(t, config, "--memory", smallMemory)
	busy, student := c.join("", keys[0].auth()), c.join("", keys[1].auth())
	const long = "tune --data spirals --noise 0.5 --n 900 --cv 900 --seed "
	waits := make(chan string, 4)
	for seed := range cap(waits) {
		session := busy.session(false)
		said := bufio.NewReader(must(session.StderrPipe())(t))
		check(t, session.Start(fmt.Sprint(long, seed)))
		go func() {
			line, _ := said.ReadString('\n')
			waits <- line
		}()
	}
	wantIn(t, <-waits, "kernellab: waiting for the server's memory")
	wantFit(t, student.run("fit --data rings --json").stdout, 120)
	lab := student.lab("--data moons --n 1000 --pane spectrum", 120, 36)
	lab.shows("waiting for memory")
	check(t, busy.Close())
	lab.shows("kernellab spectrum")
}

func TestLabsThatGaveUpTheirResultsGoOn(t *testing.T) {
	t.Parallel()
	config, keys := rosterConfig(t)
	c, _ := launch(t, config, "--memory", smallMemory)
	student := c.join("", keys[0].auth())
	writeFiles(t, c.dir().Student("student1").Files(), "wide.csv", wideTable(200, 200))
	var labs []*screen
	for range 5 {
		labs = append(labs, student.lab("wide.csv", 120, 36))
		labs[len(labs)-1].shows("kernellab boundary wide.csv")
	}
	// The first has been idle longest. Its step of γ starts from the value that the data gave.
	for _, lab := range []*screen{labs[4], labs[0]} {
		lab.press("\x1b[C", "--kernel")
	}
	first, _, _ := strings.Cut(labs[0].text(), "\n")
	last, _, _ := strings.Cut(labs[4].text(), "\n")
	usage := must(server.Measure(c.dir(), false))(t)
	if first != last || usage.Revoked == 0 || usage.Refused != 0 {
		t.Errorf("the labs are at %q and %q, and the server at %+v", first, last, usage)
	}
}

func TestConnectionsBeyondTheMemoryAreRefused(t *testing.T) {
	c, keys := serveRoster(t, func(l *server.Limits) { l.Memory = 2 << 20 })
	student := c.join("", keys[0].auth())
	student.start(false, "wait")
	wantIn(t, student.run("echo").stderr, "no memory left")
	c.join("", keys[1].auth())
	c.refuses("no memory left", "", keys[1].auth())
	c.join("", keys[2].auth()).sees("echo teacher", `["teacher"]`)
}
