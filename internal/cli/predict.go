package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"kernellab/datasets"
	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/base/plain"
	"kernellab/internal/experiment"
	"kernellab/internal/modelfile"
)

// unscored stands for a row without a prediction. Where it is also a class, an empty line does.
const unscored = "NA"

func (s *session) predictCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "predict MODEL FILE",
		Short: "Apply a saved model to the rows of a file",
		Long: `Print one label or value for each row of FILE, and ` + unscored + ` for a row that cannot be
scored. A one-class model prints 1 inside its region and -1 for an outlier.
MODEL comes from fit --save, or from LIBSVM's svm-train. Columns are matched by
name. Where FILE has labels, the accuracy or the error is given too.`,
		Example: `  kernellab fit train.csv --save model.json
  kernellab predict model.json new.csv > labels.txt
  kernellab predict heart.model - --json < heart.svm`,
		Args: arguments(2, 2),
		RunE: s.runPredict,
	}
	addJSONFlag(cmd)
	cmd.Flags().Bool("probability", false, "print a CSV table of each row's label and its probability for each class")
	cmd.Flags().Bool("std", false, "print a CSV table of each row's value and a Gaussian process's standard deviation")
	all := pflag.NewFlagSet("experiment", pflag.ContinueOnError)
	experiment.AddFlags(all)
	for _, name := range []string{"label", "missing", "na", "format", "delimiter", "decimal", "header", "encoding"} {
		cmd.Flags().AddFlag(all.Lookup(name))
	}
	return cmd
}

func (s *session) runPredict(cmd *cobra.Command, args []string) error {
	if err := s.takeStdin(cmd.Context(), args...); err != nil {
		return err
	}
	asTable, _ := cmd.Flags().GetBool("probability")
	withStd, _ := cmd.Flags().GetBool("std")
	var r *predictReport
	err := s.compute(cmd.Context(), "predicting", func(ctx context.Context) error {
		m, err := s.readModel(ctx, args[0])
		if err != nil {
			return err
		}
		if asTable && m.SVM.Platt == nil {
			return fmt.Errorf("%s has no probabilities: make it with fit --probability, or svm-train -b 1", fileTitle(args[0]))
		}
		if withStd && !m.SVM.Machine.HasStd() {
			return fmt.Errorf("%s has no standard deviations: make it with fit --machine gp --save", fileTitle(args[0]))
		}
		rows, err := s.readRows(ctx, args[1], m.Schema.Opened(), experiment.Reading(cmd.Flags()))
		if err != nil {
			return err
		}
		start := time.Now()
		p, err := m.Predict(ctx, rows.Data())
		if err != nil {
			return err
		}
		r = newPredictReport(m.SVM, rows, p, time.Since(start))
		r.asTable = asTable || withStd
		if withStd || wantsJSON(cmd) && m.SVM.Machine.HasStd() {
			return r.addStd(ctx, m, rows)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if err := s.print(cmd, r); err != nil {
		return err
	}
	if r.Accuracy.known() && !wantsJSON(cmd) {
		s.say(fmt.Sprintf("accuracy: %s of %s", percent(r.Accuracy), plural(r.labelled, "labelled row")))
		s.say(r.baselineText())
	}
	if r.RMSE.known() && !wantsJSON(cmd) {
		s.say(fmt.Sprintf("RMSE: %.6g and R²: %s on %s", r.RMSE, format.R2(float64(r.R2)), plural(r.labelled, "labelled row")))
	}
	return nil
}

func (s *session) readModel(ctx context.Context, name string) (*modelfile.Model, error) {
	f, err := s.workspace.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }() // nothing was written
	m, err := modelfile.Read(f, s.workspace.Limits)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", fileTitle(name), err)
	}
	return m, nil
}

type predictReport struct {
	Machine          engine.Machine `json:"machine"`
	Labels           list[*string]  `json:"labels"`
	Decisions        list[number]   `json:"decision_values"`
	Classes          list[string]   `json:"classes"`
	Probabilities    list[[]number] `json:"probabilities"` // null for a row that cannot be scored
	Accuracy         number         `json:"accuracy"`
	Baseline         number         `json:"baseline"`
	BalancedAccuracy number         `json:"balanced_accuracy"`
	Values           list[number]   `json:"values"`
	Std              list[number]   `json:"std"`
	RMSE             number         `json:"rmse"`
	R2               number         `json:"r2"`
	Seconds          number         `json:"predict_seconds"`
	warned

	labelled int
	uneven   bool // the labelled rows' classes differ much in size
	unscored string
	asTable  bool
}

func newPredictReport(m *engine.Model, rows *datasets.Rows, p engine.Prediction, took time.Duration) *predictReport {
	r := &predictReport{
		Machine: m.Machine, Classes: m.Classes, Accuracy: absent(), Baseline: absent(), BalancedAccuracy: absent(), RMSE: absent(), R2: absent(),
		Seconds: number(took.Seconds()), warned: warned{worded(rows.WarningMessages)},
	}
	if m.Machine.Task() == engine.Regression {
		r.addValues(rows, p.Decision)
	} else {
		r.addLabels(rows, p)
	}
	return r
}

func (r *predictReport) addLabels(rows *datasets.Rows, p engine.Prediction) {
	classes := r.Classes
	if !slices.Contains(classes, unscored) {
		r.unscored = unscored
	}
	for _, at := range rows.Index {
		label, decision := (*string)(nil), absent()
		if at >= 0 {
			label, decision = &classes[p.Class[at]], number(p.Decision[at])
		}
		if r.Labels = append(r.Labels, label); len(classes) == 2 {
			r.Decisions = append(r.Decisions, decision)
		}
		switch {
		case p.Probabilities.Len() == 0:
		case at < 0:
			r.Probabilities = append(r.Probabilities, nil)
		default:
			r.Probabilities = append(r.Probabilities, numbers(p.Probabilities.Row(at)))
		}
	}
	foreign := func(label string) bool { return label != "" && !slices.Contains(classes, label) }
	if r.Machine.Task() == engine.Novelty && slices.ContainsFunc(rows.Labels, foreign) {
		return // these labels do not say which rows are outliers
	}
	r.addScores(rows.Labels, p.Class)
}

// addScores counts a class that the model lacks as one that it always gets wrong.
func (r *predictReport) addScores(labels []string, predicted []int) {
	sizes, hits, right := map[string]int{}, map[string]int{}, 0
	for i, label := range labels {
		if label == "" {
			continue
		}
		r.labelled++
		sizes[label]++
		if label == r.Classes[predicted[i]] {
			hits[label]++
			right++
		}
	}
	if r.labelled == 0 {
		return
	}
	recalls := number(0)
	for _, class := range slices.Sorted(maps.Keys(sizes)) {
		recalls += number(hits[class]) / number(sizes[class])
	}
	counts := slices.Collect(maps.Values(sizes))
	r.Accuracy, r.Baseline = number(right)/number(r.labelled), number(slices.Max(counts))/number(r.labelled)
	r.BalancedAccuracy, r.uneven = recalls/number(len(sizes)), analysis.Imbalanced(counts)
}

func (r *predictReport) baselineText() string {
	text := "majority baseline: " + percent(r.Baseline)
	if r.uneven {
		text += "; the classes are uneven, and the balanced accuracy is " + percent(r.BalancedAccuracy)
	}
	return text
}

func (r *predictReport) text() *page {
	p := new(page)
	if r.Machine.Task() == engine.Regression {
		r.writeValues(p)
		return p
	}
	if r.asTable {
		r.writeProbabilities(p)
		return p
	}
	for _, label := range r.Labels {
		if label == nil {
			p.line(r.unscored)
		} else {
			p.line(*label)
		}
	}
	return p
}

func (r *predictReport) writeProbabilities(p *page) {
	header := []string{"label"}
	for _, class := range r.Classes {
		header = append(header, "p("+class+")")
	}
	table := plain.NewCSV(p)
	table.Row(header...)
	for i, label := range r.Labels {
		row := slices.Repeat([]string{unscored}, len(header))
		row[0] = r.unscored
		if label != nil {
			row[0] = *label
			for class, share := range r.Probabilities[i] {
				row[1+class] = strconv.FormatFloat(float64(share), 'g', 6, 64)
			}
		}
		table.Row(row...)
	}
	_ = table.Flush() // writing to a page cannot fail
}
