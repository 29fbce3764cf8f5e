package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"kernellab/engine"
	"kernellab/internal/analysis"
	"kernellab/internal/modelfile"
)

// modelNames are the files that a model is to be saved in; an empty name asks for none.
type modelNames struct{ own, libsvm string }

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
func (n modelNames) canHold(k engine.Kernel, d *analysis.Data) error {
	if n.libsvm == "" {
		return nil
	}
	if err := modelfile.CheckLIBSVM(k, d.Train.Classes, d.Scaler, d.Schema); err != nil {
		return fmt.Errorf("--save-libsvm: %w (--save can hold any model)", err)
	}
	return nil
}

func (s *session) saveModels(ctx context.Context, names modelNames, r *fitReport) error {
	m := &modelfile.Model{SVM: r.fit.Model, Scaler: r.fit.Data.Scaler, Schema: r.fit.Data.Schema}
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
			return fmt.Errorf("%s: %w", output.name, err)
		}
		if err := s.workspace.WriteFile(ctx, output.name, data); err != nil {
			return err
		}
		r.saved = append(r.saved, output.name+", for "+output.reader)
	}
	if names.libsvm != "" && m.Schema.Format != "libsvm" {
		r.Notes = append(r.Notes[:len(r.Notes):len(r.Notes)], "svm-predict needs the features unscaled and numbered from 1: "+numbered(r.fit.Data.Train.Features))
	}
	return nil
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
