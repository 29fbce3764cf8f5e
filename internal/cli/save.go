package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"kernellab/advice"
	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/files"
	"kernellab/internal/experiment"
	"kernellab/internal/report"
	"kernellab/models"
)

// modelFiles are the files that a model is to be saved in; nil asks for none.
type modelFiles struct{ own, libsvm *output }

func addModelFlags(cmd *cobra.Command, probability *bool) {
	addOutputFlag(cmd, "save", "write the `MODEL`, with its scaling and columns, for predict")
	addOutputFlag(cmd, "save-libsvm", "write the `MODEL` for LIBSVM's svm-predict")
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

func (s *session) modelFiles(cmd *cobra.Command, inputs ...string) (m modelFiles, err error) {
	if m.own, err = s.output(cmd, "save", files.Model(), inputs...); err != nil {
		return m, err
	}
	m.libsvm, err = s.output(cmd, "save-libsvm", files.Model(), inputs...)
	return m, err
}

// canHold says, before the fit, why a model of k on d could not be saved.
func (n modelFiles) canHold(k engine.Kernel, a experiment.Approx, d *analysis.Data) error {
	if n.libsvm == nil {
		return nil
	}
	if err := cmp.Or(models.CheckLIBSVMApprox(a.Method, len(d.Train.Classes)), models.CheckLIBSVM(k, d.Train.Classes, d.Scaler, d.Schema)); err != nil {
		return fmt.Errorf("--save-libsvm: %w (--save can hold any model)", err)
	}
	return nil
}

// encode gives the files their data. It adds to the report's notes what a user of those files must know.
func (n modelFiles) encode(a *analysis.Assessment, r *report.Report) error {
	if n == (modelFiles{}) {
		return nil
	}
	f, d := a.Fit, a.Fit.Data
	m, err := models.New(cmp.Or(a.Calibrated, f.Model), d.Scaler, d.Schema)
	if err != nil {
		return err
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

// saveAndPrint writes the models, and prints the report with a line for each. A failed save must not cost the report too.
func (s *session) saveAndPrint(cmd *cobra.Command, n modelFiles, r *report.Report) error {
	err := s.deliver()
	if s.written(n.own) {
		r.Insert("Saved", n.own.Name+", for kernellab predict")
	}
	if s.written(n.libsvm) {
		r.Insert("Saved", n.libsvm.Name+", for svm-predict")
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
