package cli

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/experiment"
)

func (s *session) tuneCommand() *cobra.Command {
	var folds int
	cmd := &cobra.Command{
		Use:   "tune [FILE]",
		Short: "Search for the best C and kernel parameter",
		Long: `Cross-validate a grid of C against the kernel's first parameter, and print the
fit command that adopts the best cell. The folds are stratified, fixed by --seed,
and each scaled on its own training rows.`,
		Example: `  kernellab tune --data moons --noise 0.3
  kernellab tune penguins.csv --kernel poly --cv 10
  kernellab tune --data cancer --kernel linear --json`,
		Args: arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error { return s.runTune(cmd, args, folds) },
	}
	cmd.Flags().IntVar(&folds, "cv", usualFolds, "cross-validate over `K` stratified folds")
	addJSONFlag(cmd)
	experiment.AddFlags(cmd.Flags())
	cmd.Flags().Lookup("cost").Hidden = true // the search sets it
	return cmd
}

func (s *session) runTune(cmd *cobra.Command, args []string, folds int) error {
	if folds < 2 {
		return usagef("--cv needs 2 folds or more, not %d", folds)
	}
	e, err := s.oneKernelExperiment(cmd, args, experiment.Default())
	if err != nil {
		return err
	}
	var r *tuneReport
	err = s.compute(cmd.Context(), "searching", func(ctx context.Context) error {
		d, err := s.workspace.Data(ctx, e.Source)
		if err != nil {
			return err
		}
		if d.NoLabel != nil {
			return d.NoLabel
		}
		if !cmd.Flags().Changed("cv") {
			folds = d.DefaultFolds()
		}
		if err := checkFolds(folds, d); err != nil {
			return err
		}
		cells, err := s.workspace.Tune(ctx, e, folds)
		if err == nil {
			r = newTuneReport(e, d, folds, cells)
		}
		return err
	})
	if err != nil {
		return err
	}
	return s.print(cmd, r)
}

type tuneReport struct {
	Best     tuneCell `json:"best"`
	Baseline number   `json:"baseline"`
	Folds    int      `json:"cv_folds"`
	Command  string   `json:"command"`
	choices
	Grid []tuneCell `json:"grid"`
	warned

	cells [][]engine.Cell
}

type tuneCell struct {
	Kernel    string `json:"kernel"`
	C         number `json:"c"`
	Accuracy  number `json:"cv_accuracy"`
	Converged bool   `json:"converged"`
}

func newTuneCell(c engine.Cell) tuneCell {
	cell := tuneCell{c.Kernel.String(), number(c.C), number(c.Accuracy), c.Converged}
	if c.Err != nil {
		cell.Accuracy = absent()
	}
	return cell
}

func newTuneReport(e experiment.Experiment, d *analysis.Data, folds int, cells [][]engine.Cell) *tuneReport {
	row, column := engine.Best(cells)
	best := cells[row][column]
	e = e.WithMainValue(best.C)
	e.Kernel = best.Kernel.String()
	r := &tuneReport{
		Best: newTuneCell(best), Baseline: number(slices.Max(d.Raw.Counts())) / number(d.Raw.Len()), Folds: folds,
		Command: experiment.Quote(slices.Concat([]string{"kernellab", "fit"}, e.Args(), []string{"--cv", strconv.Itoa(folds)})),
		choices: newChoices(e.Source, d), cells: cells,
		warned: warned{slices.Concat(worded(d.Warnings), analysis.SmallClasses(d.Raw, folds))},
	}
	for _, row := range cells {
		for _, c := range row {
			r.Grid = append(r.Grid, newTuneCell(c))
		}
		if row[0].Err != nil {
			r.Warnings = append(r.Warnings, fmt.Sprintf("%s could not be fitted: %s", row[0].Kernel, errorText(row[0].Err)))
		}
	}
	if !best.Converged {
		r.Warnings = append(r.Warnings, "the best cell did not converge in every fold, so a full fit may score differently")
	}
	if r.Best.Accuracy <= r.Baseline {
		r.Warnings = append(r.Warnings, "no cell beats the majority baseline: try another kernel, or check the label")
	}
	return r
}

func (r *tuneReport) text() *page {
	p := new(page)
	r.write(p)
	p.field("Label", "%s", *r.Label)

	name := func(k engine.Kernel) (title, value string) {
		if params := k.Params(); len(params) > 0 {
			return params[0].Name, fmt.Sprint(params[0].Value)
		}
		return "kernel", k.String()
	}
	title, _ := name(r.cells[0][0].Kernel)
	rows, legend := [][]string{{title + ` \ C`}}, "  * best"
	for _, c := range r.cells[0] {
		rows[0] = append(rows[0], fmt.Sprint(c.C, " "))
	}
	for _, cells := range r.cells {
		_, value := name(cells[0].Kernel)
		row := []string{value}
		for _, c := range cells {
			cell, mark := newTuneCell(c), " "
			if cell == r.Best {
				mark = "*"
			} else if !c.Converged && c.Err == nil {
				mark, legend = "?", "  * best   ? not converged in every fold"
			}
			row = append(row, strings.TrimSuffix(percent(cell.Accuracy), "%")+mark)
		}
		rows = append(rows, row)
	}
	p.heading(fmt.Sprintf("%d-fold CV accuracy, %%", r.Folds))
	p.table(1, rows)
	p.line(legend)

	p.line("")
	p.field("Best", "%s with C = %g", r.Best.Kernel, r.Best.C)
	p.field("CV accuracy", "%s (majority baseline %s)", percent(r.Best.Accuracy), percent(r.Baseline))
	p.field("", "the best of %d cells flatters itself: confirm it on other rows", len(r.Grid))
	p.field("Adopt it with", "%s", r.Command)
	return p
}
