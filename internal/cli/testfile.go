package cli

import (
	"context"
	"fmt"
	"math"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/sched"
	"kernellab/internal/experiment"
	"kernellab/internal/modelfile"
)

// testSet is the labelled rows that a model is tested on.
type testSet struct {
	datasets.Set
	fromFile bool // otherwise they are the data's held-out points
	warnings []string
}

// testRows reads the file of --test. Without one it returns d's held-out points, which may be none.
func (s *session) testRows(ctx context.Context, name string, e experiment.Experiment, d *analysis.Data) (test testSet, err error) {
	if name == "" {
		return testSet{Set: d.HeldOut}, nil
	}
	o := e.Read
	o.Label = ""    // the schema finds it, even in another place
	o.Encoding = "" // the schema has it, and spares a file that is UTF-8
	rows, err := s.readRows(ctx, name, d.Schema.Opened(), o)
	if err != nil {
		return test, err
	}
	for _, w := range worded(rows.WarningMessages) {
		test.warnings = append(test.warnings, fileTitle(name)+": "+w)
	}
	if test.Set = scoredRows(rows, e.Machine, d.Train.Classes); test.Len() == 0 {
		return test, fmt.Errorf("%s has no complete row with a label in %q to test on: for a file without labels, use --save and predict", fileTitle(name), d.Schema.Label.Name)
	}
	test.fromFile = true
	if e.Read.Group == "" {
		return test, nil
	}
	trained, err := s.workspace.Table(ctx, e.Source)
	if err != nil {
		return test, err
	}
	if n := sharedGroups(d.Raw.Groups, trained.GroupNames, rows.GroupNames); n > 0 {
		test.warnings = append(test.warnings, fmt.Sprintf("%s shares %s with the training rows, so its score is too high for new groups: keep each group in one file",
			fileTitle(name), plural(n, "group")))
	}
	return test, nil
}

// sharedGroups counts the tested groups that are among the training rows' groups, which index names.
func sharedGroups(groups []int, names, tested []string) (n int) {
	trained := map[string]bool{}
	for _, group := range groups {
		if group < len(names) { // a point that was added has no name
			trained[names[group]] = true
		}
	}
	for _, name := range tested {
		if trained[name] {
			n++
		}
	}
	return n
}

// scoredRows returns those of the rows that have the answer which a machine needs to be scored.
func scoredRows(rows *datasets.Rows, m engine.Machine, classes []string) datasets.Set {
	set := datasets.Set{X: rows.X, Lines: rows.Lines}
	switch m.Task() {
	case engine.Classification:
		return labelledRows(rows, classes)
	case engine.Novelty:
		return set
	}
	var known []int
	for i, target := range rows.Target {
		if !math.IsNaN(target) {
			known = append(known, i)
		}
	}
	set.Target = rows.Target
	return set.Select(known)
}

func (t testSet) score(ctx context.Context, f *analysis.Fit) (*analysis.Score, error) {
	ctx = sched.WithProgress(ctx, nil)
	if !t.fromFile {
		return f.HeldOut(ctx)
	}
	// The rows go the way that predict would take them.
	m := modelfile.Model{SVM: f.Model, Scaler: f.Data.Scaler, Schema: f.Data.Schema}
	answers, err := m.Evaluate(ctx, t.Set)
	if err != nil {
		return nil, fmt.Errorf("testing the model: %w", err)
	}
	tested := f.NewScore(t.Set, answers)
	tested.Warnings = t.warnings
	return tested, nil
}
