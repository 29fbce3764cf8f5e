package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/base/files"
	"kernellab/internal/experiment"
	"kernellab/internal/modelfile"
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
	if err := cmp.Or(modelfile.CheckLIBSVMApprox(a.Method, len(d.Train.Classes)), modelfile.CheckLIBSVM(k, d.Train.Classes, d.Scaler, d.Schema)); err != nil {
		return fmt.Errorf("--save-libsvm: %w (--save can hold any model)", err)
	}
	return nil
}

// encode gives the files their data: model, which is f's but for its probabilities.
// It adds to the report's notes what a user of those files must know.
func (n modelFiles) encode(f *analysis.Fit, model *engine.Model, r *choices) {
	d := f.Data
	m := &modelfile.Model{SVM: model, Scaler: d.Scaler, Schema: d.Schema}
	for o, encode := range map[*output]func() ([]byte, error){n.own: m.Encode, n.libsvm: m.EncodeLIBSVM} {
		switch {
		case o == nil:
		case !f.Converged && o.Replace != files.AnyKind: // its file would bear no mark, and predict nonsense
			o.refusal = fmt.Errorf("the model is not saved: %s; or add --force to save it as it is", diagnosis(f.Diagnoses()[0]))
		default:
			o.data, o.refusal = encode()
		}
	}
	switch {
	case n.libsvm == nil || m.Schema.Format == "libsvm":
	case !d.Train.IsDense():
		r.Notes = append(slices.Clip(r.Notes), "svm-predict needs each row as 0:1, followed by its kernel values numbered from 1")
	default:
		r.Notes = append(r.Notes[:len(r.Notes):len(r.Notes)], "svm-predict needs the features unscaled and numbered from 1: "+numbered(d.Train.Features))
	}
}

// saveModels is deliver, and returns a line of the report for each model that was written.
func (s *session) saveModels(n modelFiles) (saved []string, err error) {
	err = s.deliver()
	if s.written(n.own) {
		saved = append(saved, n.own.Name+", for kernellab predict")
	}
	if s.written(n.libsvm) {
		saved = append(saved, n.libsvm.Name+", for svm-predict")
	}
	return saved, err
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
