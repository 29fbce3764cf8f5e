package cli

import (
	"strings"
	"testing"

	"kernellab/internal/base/memory"
)

func TestWorkThatWouldNotFitInMemoryIsRefused(t *testing.T) {
	const limit = 100 << 20
	run := func(line string) (status int, text string) {
		var out strings.Builder
		s := testSession("")
		s.stdout, s.stderr = &out, &out
		ctx := memory.WithHeap(t.Context(), memory.NewHeap(limit, s.workspace.Cache.Clear))
		return s.run(ctx, strings.Fields(line)), out.String()
	}
	const huge = " --data normal --dim 1000 --n 100000"
	for _, line := range []string{
		"spectrum" + huge, "components" + huge, "features" + huge, "fit --machine oneclass" + huge, "tune --machine oneclass" + huge,
		"show" + huge, "rank --data uniform --dim 1000 --sizes 100000", "fit --data wave --n 200000 --machine svr",
		"spectrum --data uniform --dim 1000 --n 7000", // the points fit, and their second layout does not
	} {
		if status, text := run(line); status != 1 || !strings.Contains(text, "the limit on this machine is 100 MB") {
			t.Errorf("%s: status %d: %s", line, status, text)
		}
	}
	if status, text := run("spectrum --data normal --dim 1000 --n 300"); status != 0 {
		t.Errorf("a small set gives status %d: %s", status, text)
	}
}
