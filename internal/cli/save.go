package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"kernellab/advice"
	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/files"
	"kernellab/internal/experiment"
	"kernellab/internal/figure"
	"kernellab/internal/report"
	"kernellab/models"
)

// resultFiles are the files that a model is to be saved in, and that of its report's figure or table; nil asks for none.
type resultFiles struct{ own, libsvm, out *output }

func (n resultFiles) savesModel() bool { return n.own != nil || n.libsvm != nil }

func addModelFlags(cmd *cobra.Command, probability *bool) {
	addOutputFlag(cmd, "save", "write the `MODEL`, with its scaling and columns, for predict")
	addOutputFlag(cmd, "save-libsvm", "write the `MODEL` for LIBSVM's svm-predict")
	addOutFlag(cmd, "each held-out row's prediction")
	cmd.Flags().Lookup("force").Usage += ", or save a model that did not converge"
	cmd.Flags().BoolVar(probability, "probability", false, "calibrate probabilities on the folds' values, and save them with the model")
}

// calibrated returns f's model with probabilities, learnt from the values that its cross-validation gave each row.
func calibrated(f *analysis.Fit, crossed *analysis.Score) (*engine.Model, error) {
	model, err := f.Model.Calibrated(crossed.Validation)
	if err != nil {
		return nil, fmt.Errorf("--probability: %w", err)
	}
	return model, nil
}

func (s *session) resultFiles(cmd *cobra.Command, inputs ...string) (m resultFiles, err error) {
	if m.own, err = s.output(cmd, "save", files.Model(), inputs...); err != nil {
		return m, err
	}
	if m.libsvm, err = s.output(cmd, "save-libsvm", files.Model(), inputs...); err != nil {
		return m, err
	}
	m.out, err = s.reportFile(cmd, inputs...)
	return m, err
}

// canHold says, before the fit, why a model of k on d could not be saved.
func (n resultFiles) canHold(k engine.Kernel, a experiment.Approx, d *analysis.Data) error {
	if n.libsvm == nil {
		return nil
	}
	classes := d.Train.Classes
	if err := cmp.Or(models.CheckLIBSVMApprox(a.Method, len(classes)), models.CheckLIBSVM(k, classes, d.Scaler, d.Schema)); err != nil {
		return fmt.Errorf("--save-libsvm: %w (--save can hold any model)", err)
	}
	return nil
}

// encode gives the files their data. It adds to the report's notes what a user of those files must know.
func (n resultFiles) encode(ctx context.Context, w *analysis.Workspace, a *analysis.Assessment, r *report.Report) error {
	if err := n.out.export(ctx, r); err != nil || !n.savesModel() {
		return err
	}
	f, d := a.Fit, a.Fit.Data
	m, err := w.Saved(ctx, f, a.Calibrated)
	if err != nil {
		return err
	}
	if by := m.Fitted().Widening; by > 0 {
		r.Note(advice.Newf("the saved model's intervals are widened %.2f times, so that they hold 95%% of its past forecasts", by))
	}
	for o, write := range map[*output]func(io.Writer) error{n.own: m.Write, n.libsvm: m.WriteLIBSVM} {
		switch {
		case o == nil:
		case !f.Converged && o.Replace != files.AnyKind: // its file would bear no mark, and predict nonsense
			o.refusal = fmt.Errorf("the model is not saved: %w; or add --force to save it as it is", f.Diagnoses()[0])
		default:
			var data bytes.Buffer
			o.refusal = write(&data)
			o.data = data.Bytes()
		}
	}
	if n.libsvm == nil || d.Schema.Format == "libsvm" {
		return nil
	}
	note := advice.Text("svm-predict needs each row as 0:1, followed by its kernel values numbered from 1")
	if d.Train.IsDense() {
		note = advice.Newf("svm-predict needs the features unscaled and numbered from 1: %s", numbered(d.Train.Features))
	}
	r.Note(note)
	return nil
}

// saveAndPrint writes the files, and prints the report with a line for each. A failed save must not cost the report too.
func (s *session) saveAndPrint(cmd *cobra.Command, n resultFiles, r *report.Report) error {
	err := s.deliver()
	if s.written(n.own) {
		r.Insert("Saved", n.own.Name+", for kernellab predict")
	}
	if s.written(n.libsvm) {
		r.Insert("Saved", n.libsvm.Name+", for svm-predict")
	}
	if s.written(n.out) {
		r.Insert("Wrote", n.out.Name)
		report.Set(r, "out", n.out.Name)
	}
	return errors.Join(err, s.print(cmd, r))
}

func numbered(names []string) string {
	const shown = 30
	text := ""
	for j, name := range names[:min(len(names), shown)] {
		text += fmt.Sprintf(" %d:%s", j+1, name)
	}
	if len(names) > shown {
		text += " and so on"
	}
	return text[1:]
}

// notePart says so if a table of predictions has only the rows of one fold, and which flag scores them all.
func (n resultFiles) notePart(r *report.Report, tested, crossed *analysis.Score, flag string) {
	if n.out != nil && figure.IsTable(n.out.Name) && tested == nil && crossed != nil && crossed.Folds == 1 {
		r.Note(advice.Newf("%s has the %d rows of the one held-out fold: %s predicts every fold", n.out.Name, crossed.Set.Len(), flag))
	}
}
