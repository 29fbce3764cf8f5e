package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/colorprofile"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"kernellab/internal/analysis"
	"kernellab/internal/base/files"
	"kernellab/internal/base/plain"
	"kernellab/internal/base/sched"
	"kernellab/internal/experiment"
	"kernellab/tui"
)

func (s *session) showCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "show [FILE]",
		Short: "Print a pane of the lab, or export its figure or numbers",
		Long: `Print the lab's screen for one pane once its work is done, or with --out write the
pane's figure (.png, .svg, .pdf) or its numbers (.csv).`,
		Example: `  kernellab show --data rings --pane boundary
  kernellab show --pane rank --set largest=400 --size 80x24 --ascii
  kernellab show test.csv --model model.json --pane score --out roc.png
  kernellab show --data iris --pane tune --out tune.svg`,
		Args: arguments(0, 1),
		RunE: s.show,
	}
	addLabFlags(cmd)
	cmd.Flags().String("size", "120x36", "the screen's `COLUMNSxROWS`")
	addOutputFlag(cmd, "out", "write a `FILE` that ends in .png, .svg, .pdf or .csv")
	cmd.Flags().String("test", "", "a labelled `FILE` whose rows are held out, in place of folds")
	cmd.Flags().String("model", "", "draw a saved `MODEL`, with the rows of FILE or --test")
	cmd.Flags().Bool("bare", false, "leave the title and the caption out of the figure")
	cmd.Flags().Bool("json", false, "print one JSON object")
	return cmd
}

func (s *session) show(cmd *cobra.Command, args []string) error {
	text, _ := cmd.Flags().GetString("size")
	size, err := parseSize(text)
	if err != nil {
		return err
	}
	var o tui.Options
	base := experiment.Default()
	if cmd.Flags().Changed("model") {
		if base, err = s.savedExperiment(cmd, args); err != nil {
			return err
		}
	}
	if err := s.labOptions(cmd, args, base, &o); err != nil {
		return err
	}
	o.Bare, _ = cmd.Flags().GetBool("bare")
	if o.Bare && !cmd.Flags().Changed("out") {
		return usagef("--bare is for a figure: add --out FILE")
	}
	asJSON, _ := cmd.Flags().GetBool("json")
	var printed struct {
		Lines []string `json:"lines,omitempty"`
		Out   string   `json:"out,omitempty"`
	}
	printed.Out, _ = cmd.Flags().GetString("out")
	if cmd.Flags().Changed("out") {
		err = s.export(cmd, o, printed.Out)
	} else {
		profile := colorprofile.NoTTY
		if !asJSON {
			profile = s.colours
		}
		err = s.withBar(cmd.Context(), &bar{title: "drawing"}, func(ctx context.Context) (err error) {
			text, err = tui.Show(ctx, o, size, profile)
			return err
		})
		printed.Lines = strings.Split(text, "\n")
	}
	switch {
	case err != nil:
	case asJSON:
		err = json.NewEncoder(s.stdout).Encode(printed)
	case printed.Out != "":
		s.say(fmt.Sprintf("wrote %q", printed.Out))
	default:
		_, err = io.WriteString(s.stdout, text+"\n")
	}
	return err
}

func (s *session) export(cmd *cobra.Command, o tui.Options, name string) error {
	inputs := []string{o.Experiment.File, o.Experiment.Test, cmd.Flag("model").Value.String()}
	if o.Lesson != "" {
		l, _ := o.Course.FindStep(o.Lesson)
		for _, step := range l.Steps {
			inputs = append(inputs, step.Experiment.File)
		}
	}
	out, err := s.output(cmd, "out", files.Export(name), inputs...)
	if err != nil {
		return err
	}
	err = s.withBar(cmd.Context(), &bar{title: "drawing"}, func(ctx context.Context) (err error) {
		out.data, err = tui.Export(ctx, o, name)
		return err
	})
	if err != nil {
		return err
	}
	return s.deliver()
}

func parseSize(text string) (tui.Size, error) {
	columns, rows, _ := strings.Cut(strings.ToLower(text), "x")
	width, errWidth := strconv.Atoi(columns)
	height, errHeight := strconv.Atoi(rows)
	if errWidth != nil || errHeight != nil {
		return tui.Size{}, usagef("--size takes columns and rows, such as 120x36, not %q", text)
	}
	return tui.Size{Width: width, Height: height}, nil
}

// savedExperiment returns the experiment that shows the model of --model, with the rows of --test, FILE or --data.
func (s *session) savedExperiment(cmd *cobra.Command, args []string) (e experiment.Experiment, err error) {
	model, pane := cmd.Flag("model").Value.String(), cmd.Flag("pane").Value.String()
	own := pflag.NewFlagSet("", pflag.ContinueOnError)
	experiment.AddFlags(own)
	ofRows := append(rowFlags(), "data", "n", "noise", "classes", "dim", "group", "score", "seed")
	cmd.Flags().Visit(func(f *pflag.Flag) {
		if f.Name == "lesson" || own.Lookup(f.Name) != nil && !slices.Contains(ofRows, f.Name) {
			err = usagef("--%s does not go with --model, which has its own settings", f.Name)
		}
	})
	if model == "" {
		err = usagef("--model needs the name of a file")
	}
	if err != nil {
		return e, err
	}
	if e, err = s.experiment(cmd, args, experiment.Default(), model); err != nil {
		return e, err
	}
	rows := e.Source
	if name := cmp.Or(e.Test, e.File); name != "" || !namesData(cmd, args) {
		rows = e.WithFile(cmp.Or(name, model))
		rows.Read = experiment.Reading(cmd.Flags())
	}
	var a *analysis.Applied
	err = s.compute(cmd.Context(), "reading", sched.Into(&a, func(ctx context.Context) (*analysis.Applied, error) {
		return s.apply(ctx, cmd, model, rows)
	}))
	if err != nil {
		return e, err
	}
	if !a.Seen && !slices.Contains([]string{"", "boundary", "score", "explain"}, pane) {
		return e, usagef("the %s pane needs the file that trained the model; other rows do for boundary, score and explain", pane)
	}
	for _, note := range a.Notes {
		s.say(plain.Line(errorText(note)))
	}
	return a.Experiment, nil
}
