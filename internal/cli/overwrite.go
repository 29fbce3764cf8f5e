package cli

import (
	"errors"
	"fmt"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"kernellab/internal/base/files"
)

// addOutputFlag defines a flag that names a file to write, and with the first of them --force.
func addOutputFlag(cmd *cobra.Command, name, usage string) {
	cmd.Flags().String(name, "", usage)
	if cmd.Flags().Lookup("force") == nil {
		cmd.Flags().Bool("force", false, "replace a file of another kind")
	}
}

// output is a file that a flag names. The command's job sets its data, and deliver writes it.
type output struct {
	files.Target
	flag    string
	data    []byte
	refusal error // why the job's result must not be written
}

// output checks the file that a flag names, before any work is done. It is nil where the flag is not given.
func (s *session) output(cmd *cobra.Command, flag string, kind files.Kind, inputs ...string) (*output, error) {
	if !cmd.Flags().Changed(flag) {
		return nil, nil
	}
	o := &output{flag: flag, Target: files.Target{Kind: kind, Inputs: inputs}}
	o.Name, _ = cmd.Flags().GetString(flag)
	if o.Name == "" || o.Name == stdinName {
		return nil, usagef("--%s needs the name of a file", flag)
	}
	for _, other := range s.outputs {
		if files.Same(s.workspace.Folder, o.Name, other.Name) {
			return nil, usagef("--%s and --%s need different files", other.flag, flag)
		}
	}
	if force, _ := cmd.Flags().GetBool("force"); force {
		o.Replace = files.AnyKind
	}
	if s.ownsProcess && !signal.Ignored(syscall.SIGHUP) {
		// A closed terminal would end the process in the middle of a write. It now stops the work, as Ctrl-C does.
		ctx, _ := signal.NotifyContext(cmd.Context(), syscall.SIGHUP) //nolint:govet // it lasts as long as the process
		cmd.SetContext(ctx)
	}
	s.outputs = append(s.outputs, o)
	return o, o.explain(o.Check(s.workspace.Folder))
}

func (o *output) explain(err error) error {
	if err == nil {
		return nil
	}
	if _, ok := errors.AsType[*files.OtherKindError](err); ok {
		return fmt.Errorf("--%s: %w: choose another name, or add --force to replace it", o.flag, err)
	}
	return fmt.Errorf("--%s: %w", o.flag, err)
}

// deliver writes the command's files. It comes after the last job and takes no context,
// so a command that says "interrupted" has changed no file.
func (s *session) deliver() error {
	for len(s.outputs) > 0 {
		o := s.outputs[0]
		if o.refusal != nil {
			return o.explain(o.refusal)
		}
		if err := o.Write(s.workspace.Folder, o.data); err != nil {
			return o.explain(err)
		}
		s.outputs = s.outputs[1:]
	}
	return nil
}

// written reports whether deliver has written o, which may be nil.
func (s *session) written(o *output) bool { return o != nil && !slices.Contains(s.outputs, o) }

// checkFileFlags refuses the like of "--save --json", where the name was forgotten and the next flag took its place.
func checkFileFlags(cmd *cobra.Command, _ []string) (err error) {
	cmd.Flags().Visit(func(f *pflag.Flag) {
		placeholder, _ := pflag.UnquoteUsage(f)
		value := f.Value.String()
		if slices.Contains([]string{"FILE", "MODEL", "DIR"}, placeholder) && value != stdinName && strings.HasPrefix(value, "-") {
			err = usagef("--%s needs the name of a file, and %s looks like a flag: if it is the name, write ./%s", f.Name, value, value)
		}
	})
	return err
}
