package cli

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"kernellab/datasets"
	"kernellab/internal/analysis"
)

// mostListed is how many rows or weights the text form lists.
const mostListed = 20

// marginReport is the part of a fit's report that describes its support vectors, w and b.
type marginReport struct {
	SupportRows list[int] `json:"support_rows"`
	Bias        number    `json:"bias"`
	MarginWidth number    `json:"margin_width"`
	Weights     []number  `json:"weights"`
}

func newMarginReport(f *analysis.Fit) marginReport {
	r := marginReport{Bias: absent(), MarginWidth: absent()}
	for _, row := range slices.Sorted(slices.Values(f.Rows)) {
		if f.Experiment.Machine.HasDual() {
			r.SupportRows = append(r.SupportRows, row+1)
		}
	}
	if len(f.Model.Classes) > 2 {
		return r
	}
	margin := f.Margin()
	r.Bias = number(margin.Bias)
	if f.Experiment.Classifies() {
		r.MarginWidth = number(margin.Width())
	}
	if weights, bias, linear := f.Model.Weights(0, 1, f.Data.Scaler); linear {
		r.Weights, r.Bias = numbers(weights), number(bias)
	}
	return r
}

// significant writes v to a number of significant digits. Rounding first keeps 1234 from being written as 1.23e+03.
func significant(v number, digits int) string {
	short, _ := strconv.ParseFloat(fmt.Sprintf("%.*g", digits, v), 64)
	return fmt.Sprintf("%.*g", max(digits, 6), short+0)
}

// objectiveDigits counts the digits of a dual objective that the duality gap leaves in no doubt.
func objectiveDigits(objective, gap number) int {
	const least, most = 3, 8
	sure := math.Floor(math.Log10(math.Abs(float64(objective)))) - math.Ceil(math.Log10(float64(gap))) + 1
	if math.IsNaN(sure) {
		return most
	}
	return int(min(max(sure, least), most))
}

func (r marginReport) writeMargin(p *page, f *analysis.Fit) {
	d := f.Data
	if len(r.SupportRows) > 0 {
		title := "Support rows"
		if f.Experiment.Approximate() {
			title = "Centre rows"
		}
		p.field(title, "%s", listed(r.SupportRows, strconv.Itoa))
	}
	if !r.Bias.known() {
		return
	}
	rounded := func(v number) string { return significant(v, f.Digits) }
	scaled := d.Scaling != datasets.NoScaling
	if r.Weights != nil {
		units := ""
		if scaled {
			units = ", for the features before scaling"
		}
		p.field("Weights w", "(%s)%s", listed(r.Weights, rounded), units)
	}
	if !f.Experiment.Classifies() {
		p.field("Bias b", "%s", rounded(r.Bias))
		return
	}
	p.field("Bias b", "%s; f(x) > 0 means the class %q", rounded(r.Bias), d.Train.Classes[1])
	switch {
	case !r.MarginWidth.known():
		p.field("Margin width", "none, as ‖w‖² is not above 0")
	case r.Weights == nil:
		p.field("Margin width", "%s, in the kernel's feature space", rounded(r.MarginWidth))
	case scaled:
		p.field("Margin width", "%s, after scaling", rounded(r.MarginWidth))
	default:
		p.field("Margin width", "%s", rounded(r.MarginWidth))
	}
}

func listed[T any](values []T, write func(T) string) string {
	var texts []string
	for _, v := range values[:min(len(values), mostListed)] {
		texts = append(texts, write(v))
	}
	if more := len(values) - mostListed; more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(texts, ", "), more)
	}
	return strings.Join(texts, ", ")
}
