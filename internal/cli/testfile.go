package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"kernellab/advice"
	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/base/sched"
	"kernellab/internal/experiment"
	"kernellab/models"
)

// testSet is the labelled rows that a model is tested on.
type testSet struct {
	datasets.Set
	fromFile bool // otherwise they are the data's held-out points
	warnings []*advice.Message
}

// testRows reads the file of --test. Without one it returns d's held-out points, which may be none.
func (s *session) testRows(ctx context.Context, name string, e experiment.Experiment, d *analysis.Data) (test testSet, err error) {
	if name == "" {
		return testSet{Set: d.HeldOut}, nil
	}
	trained := new(datasets.Table)
	if !e.Builtin().Generated {
		table, err := s.workspace.Table(ctx, e.Source)
		if err != nil {
			return test, err
		}
		trained = table.Table
	}
	o := e.Read
	o.Label, o.Group = "", trained.GroupColumn // the schema finds the label, even in another place
	// The training file's encoding and sheet are given to this file only if it cannot do without them.
	o.Encoding, o.Sheet = "", ""
	rows, err := s.readRows(ctx, name, d.Schema.Opened(), o)
	if (errors.Is(err, datasets.ErrEncoding) && e.Read.Encoding != "") || (questionIn(err) != nil && e.Read.Sheet != "") {
		o.Encoding, o.Sheet = e.Read.Encoding, e.Read.Sheet
		rows, err = s.readRows(ctx, name, d.Schema.Opened(), o)
	}
	if err != nil {
		return test, err
	}
	for _, w := range rows.Warnings {
		test.warnings = append(test.warnings, advice.Newf("%s: %w", fileTitle(name), w))
	}
	classes := d.Train.Classes
	if e.Machine.Task() == engine.Novelty {
		classes = engine.OutlierClasses()
	}
	set, known := analysis.Answers(rows, e.Machine, classes)
	if test.Set = set.Select(known); test.Len() == 0 {
		return test, fmt.Errorf("%s has no complete row with a label in %q to test on: for a file without labels, use --save and predict", fileTitle(name), d.Schema.Label.Name)
	}
	test.fromFile = true
	if n := sharedGroups(d.Raw.Groups, trained.GroupNames, rows.GroupNames); n > 0 {
		test.warnings = append(test.warnings, advice.Newf("%s shares %s with the training rows, so its score is too high for new groups: keep each group in one file",
			fileTitle(name), format.Counted(n, "group")))
	}
	return test, nil
}

// sharedGroups counts the tested groups that are among the training rows' groups, which index names.
func sharedGroups(groups []int, names, tested []string) (n int) {
	trained := map[string]bool{}
	for _, group := range groups {
		if group < len(names) { // a point that was added, or one without a value, has no name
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

// score tests the model as it would be saved. It is nil where there are no rows.
func (t testSet) score(ctx context.Context, a *analysis.Assessment) (*analysis.Score, error) {
	if t.Len() == 0 {
		return nil, nil
	}
	f, scaler := a.Fit, a.Fit.Data.Scaler
	if !t.fromFile {
		scaler = datasets.Scaler{} // held-out points are kept scaled
	}
	// The rows go the way that predict would take them.
	m, err := models.New(cmp.Or(a.Calibrated, f.Model), scaler, f.Data.Schema)
	if err != nil {
		return nil, err
	}
	answers, err := m.Evaluate(sched.WithProgress(ctx, nil), t.Set)
	if err != nil {
		return nil, fmt.Errorf("testing the model: %w", err)
	}
	tested := f.Tested(t.Set, answers)
	tested.Warnings = t.warnings
	return tested, nil
}
