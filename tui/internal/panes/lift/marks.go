package lift

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"kernellab/datasets"
	"kernellab/internal/analysis"
	"kernellab/internal/base/format"
	"kernellab/internal/base/plain"
	"kernellab/internal/experiment"
)

const (
	mostMarks   = 12
	largestMark = 1e9
)

// mark is a point to be named in the picture: a row of the data, or a place on the page.
type mark struct {
	label string
	row   int // from 1; zero for a place
	place [2]float64
}

// parseMarks reads a list such as "7;1,-1;z:3,1": a row or two coordinates, each after an optional name.
func parseMarks(text string) ([]mark, error) {
	var marks []mark
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ';' }) {
		name, where, named := strings.Cut(item, ":")
		if !named {
			name, where = "", item
		}
		m, ok := parseMark(strings.TrimSpace(where))
		if !ok {
			return nil, fmt.Errorf("%.40q is neither a row, such as 7, nor a point, such as 1,-2 or x:1,-2", item)
		}
		name = strings.TrimSpace(name)
		if name != "" {
			m.label = fmt.Sprintf("%.12s = %s", plain.Line(name), m.label)
		}
		marks = append(marks, m)
	}
	if len(marks) > mostMarks {
		return nil, fmt.Errorf("there are %d points, and at most %d can be marked", len(marks), mostMarks)
	}
	return marks, nil
}

func parseMark(text string) (mark, bool) {
	first, second, pair := strings.Cut(text, ",")
	if !pair {
		row, err := strconv.Atoi(text)
		return mark{label: "row " + strconv.Itoa(row), row: row}, err == nil && row > 0
	}
	x, errX := experiment.ParseNumber(first)
	y, errY := experiment.ParseNumber(second)
	label := strings.ReplaceAll("("+format.Brief(x)+", "+format.Brief(y)+")", "-", "−")
	return mark{label: label, place: [2]float64{x, y}}, errX == nil && errY == nil && math.Abs(x)+math.Abs(y) <= largestMark
}

func checkMarks(text string) (string, error) {
	_, err := parseMarks(text)
	return text, err
}

// placeMarks returns the labels and the scaled points of those marks that the data has a place for.
func placeMarks(text string, d *analysis.Data) (labels []string, points datasets.Points, err error) {
	marks, err := parseMarks(text)
	points.Dim = d.Train.Points().Dim
	for _, m := range marks {
		switch {
		case m.row > 0 && m.row <= d.Train.Len():
			points.Values = append(points.Values, d.Train.Points().Row(m.row-1)...)
		case m.row == 0 && points.Dim == 2:
			points.Values = append(points.Values, d.Scaler.Apply(datasets.Points{Dim: 2, Values: m.place[:]}).Values...)
		default:
			continue
		}
		labels = append(labels, m.label)
	}
	return labels, points, err
}
