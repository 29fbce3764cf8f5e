package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/experiment"
	"kernellab/internal/modelfile"
)

// modelNames are the files that a model is to be saved in; an empty name asks for none.
type modelNames struct{ own, libsvm string }

func addModelFlags(cmd *cobra.Command, names *modelNames, probability *bool) {
	flags := cmd.Flags()
	flags.StringVar(&names.own, "save", "", "write the `MODEL`, with its scaling and columns, for predict")
	flags.StringVar(&names.libsvm, "save-libsvm", "", "write the `MODEL` for LIBSVM's svm-predict")
	flags.BoolVar(probability, "probability", false, "calibrate probabilities on the folds' values, and save them with the model")
}

// calibrated returns f's model with probabilities, learnt from the values that its cross-validation gave each row.
func calibrated(f *analysis.Fit, crossed *analysis.Score) (*engine.Model, error) {
	model, err := f.Model.Calibrated(crossed.Validation)
	if err != nil {
		return nil, fmt.Errorf("--probability: %w", err)
	}
	return model, nil
}

func (s *session) checkModelNames(cmd *cobra.Command, names modelNames, inputs ...string) error {
	for _, output := range []struct{ flag, name string }{{"save", names.own}, {"save-libsvm", names.libsvm}} {
		if !cmd.Flags().Changed(output.flag) {
			continue
		}
		if err := s.checkOutput(output.flag, output.name, inputs...); err != nil {
			return err
		}
	}
	if names.own != "" && names.libsvm != "" && s.sameFile(names.own, names.libsvm) {
		return usagef("--save and --save-libsvm need different files")
	}
	return nil
}

// canHold says, before the fit, why a model of k on d could not be saved.
func (n modelNames) canHold(k engine.Kernel, a experiment.Approx, d *analysis.Data) error {
	if n.libsvm == "" {
		return nil
	}
	if err := cmp.Or(modelfile.CheckLIBSVMApprox(a.Method, len(d.Train.Classes)), modelfile.CheckLIBSVM(k, d.Train.Classes, d.Scaler, d.Schema)); err != nil {
		return fmt.Errorf("--save-libsvm: %w (--save can hold any model)", err)
	}
	return nil
}

// saveModels returns a line for each file written, and adds to the report's notes what a user of those must know.
func (s *session) saveModels(ctx context.Context, names modelNames, model *engine.Model, d *analysis.Data, r *choices) (saved []string, err error) {
	m := &modelfile.Model{SVM: model, Scaler: d.Scaler, Schema: d.Schema}
	for _, output := range []struct {
		name, reader string
		encode       func() ([]byte, error)
	}{
		{names.own, "kernellab predict", m.Encode},
		{names.libsvm, "svm-predict", m.EncodeLIBSVM},
	} {
		if output.name == "" {
			continue
		}
		data, err := output.encode()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", output.name, err)
		}
		if err := s.writeFile(ctx, output.name, data); err != nil {
			return nil, err
		}
		saved = append(saved, output.name+", for "+output.reader)
	}
	switch {
	case names.libsvm == "" || m.Schema.Format == "libsvm":
	case !d.Train.IsDense():
		r.Notes = append(slices.Clip(r.Notes), "svm-predict needs each row as 0:1, followed by its kernel values numbered from 1")
	default:
		r.Notes = append(r.Notes[:len(r.Notes):len(r.Notes)], "svm-predict needs the features unscaled and numbered from 1: "+numbered(d.Train.Features))
	}
	return saved, nil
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
