package lesson

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"kernellab/internal/analysis"
	"kernellab/internal/experiment"
)

// paneFigures depend on a pane's settings as well as on the experiment.
func paneFigures() []figure {
	return []figure{
		{name: "setting", takesName: true, measure: func(_ context.Context, s subject) (reading, error) { return s.setting(s.argument) }},
		{name: "line_wrong", label: "wrong side", measure: ofLine(func(y *analysis.YourLine) reading { return count(len(y.Yours.Mistakes)) })},
		{name: "line_margin", label: "your margin", measure: ofLine(func(y *analysis.YourLine) reading { return decimal(y.Width(y.Yours)) })},
		{name: "line_cost", label: "your cost", measure: ofLine(func(y *analysis.YourLine) reading { return decimal(y.Yours.Cost) })},
		{name: "gap", label: "gap", measure: gap},
		{name: "lift_train", label: "train", share: true, measure: liftTrain},
		{name: "rank_in_bits", label: "rank", measure: rankInBits},
	}
}

// setting reads a word such as "auto" as no number, which meets no goal.
func (s subject) setting(name string) (reading, error) {
	text, found := s.settings[name]
	if !found {
		return reading{}, fmt.Errorf("the step's @pane gives %.40q no value", name)
	}
	value, err := experiment.ParseNumber(text)
	if err != nil {
		value = math.NaN()
	}
	return reading{value, text}, nil
}

func ofLine(pick func(*analysis.YourLine) reading) measure {
	return func(ctx context.Context, s subject) (reading, error) {
		angle, angleErr := s.setting("angle")
		shift, shiftErr := s.setting("shift")
		if err := errors.Join(angleErr, shiftErr); err != nil {
			return reading{}, err
		}
		if math.IsNaN(angle.value + shift.value) {
			return reading{}, errors.New("the line's angle and shift must be numbers")
		}
		y, err := s.workspace.YourLine(ctx, s.Experiment, analysis.Line{Angle: angle.value, Shift: shift.value})
		if err != nil {
			return reading{}, err
		}
		return pick(y), nil
	}
}

func gap(ctx context.Context, s subject) (reading, error) {
	given, err := s.setting("step")
	if err != nil {
		return reading{}, err
	}
	step, err := strconv.Atoi(given.text)
	if err != nil || step < 0 {
		step = analysis.LastStep
	}
	d, err := s.workspace.Dual(ctx, s.Experiment, step)
	if err != nil {
		return reading{}, err
	}
	return decimal(d.Gap()), nil
}

func liftTrain(ctx context.Context, s subject) (reading, error) {
	name, err := s.setting("lift")
	if err != nil {
		return reading{}, err
	}
	d, err := s.workspace.Data(ctx, s.Source)
	if err != nil {
		return reading{}, err
	}
	anyFeatures := name.text == analysis.ComponentsLift || name.text == analysis.AutoLift
	switch {
	case !anyFeatures && !slices.Contains([]string{analysis.RadiusLift, analysis.ProductLift, analysis.SquaresLift}, name.text):
		return reading{}, fmt.Errorf("there is no lift %.40q", name.text)
	case len(d.Train.Classes) != 2 || d.Train.Points().Dim != 2 && !anyFeatures:
		return reading{}, errors.New("this lift needs two classes and two features")
	}
	lift, err := s.workspace.Lift(ctx, s.Experiment, name.text)
	if err != nil {
		return reading{}, err
	}
	return share(lift.Accuracy), nil
}

func rankInBits(ctx context.Context, s subject) (reading, error) {
	given, err := s.setting("bits")
	if err != nil {
		return reading{}, err
	}
	bits, err := strconv.Atoi(given.text)
	if err != nil {
		return rank(ctx, s)
	}
	r, err := s.workspace.RankInBits(ctx, s.Source, s.Kernel, bits)
	return count(r.Rank), err
}
