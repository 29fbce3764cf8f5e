package datasets_test

import (
	"slices"
	"strings"
	"testing"

	"kernellab/datasets"
)

func values(m datasets.Matrix) (all []float64) {
	for i := range m.Len() {
		for j := range m.Len() {
			all = append(all, m.At(i, j))
		}
	}
	return all
}

func TestALIBSVMFileOfAPrecomputedKernel(t *testing.T) {
	text := fixture(t, "precomputed.svm")
	got := read(t, text, allowAll())
	m := objects[datasets.Matrix](t, got.Data())
	equal(t, "first values", [3]float64{m.At(0, 0), m.At(0, 1), m.At(2, 4)}, [3]float64{0.12, 0.092, -0.221})
	equal(t, "rows and columns", values(objects[datasets.Matrix](t, got.Select([]int{4, 2}).Data())),
		[]float64{0.423, -0.221, -0.221, 0.173})
	mentions(t, read(t, text, options{}).Warnings, "index 0", "--kernel precomputed")

	lines := slices.Collect(strings.Lines(text))
	slices.Reverse(lines)
	reversed := read(t, strings.Join(lines, ""), allowAll())
	folds := folded(reversed.Split("", 3, 1))
	slices.Reverse(folds)
	equal(t, "folds in any order", folds, folded(got.Split("", 3, 1)))
	equal(t, "some of the rows", values(objects[datasets.Matrix](t, read(t, lines[7]+lines[9], allowAll()).Data())),
		[]float64{0.423, -0.221, -0.221, 0.173})

	schema := saved(t, text, allowAll())
	for _, row := range []string{"1 0:? 2:5 12:7\n", "1 0:99 2:5 12:7\n", "0,5,0,0,0,0,0,0,0,0,0,7\n"} {
		equal(t, row, objects[datasets.Matrix](t, score(t, schema, row, options{}).Data()),
			datasets.Matrix{Rows: [][]float64{{0, 5, 0, 0, 0, 0, 0, 0, 0, 0, 0, 7}}, Columns: []int{-1}})
	}
	_, err := schema.Read(strings.NewReader("1 0:1 13:1\n"), options{})
	refused(t, err, "13 kernel values", "12 training objects")
	_, err = datasets.Read(strings.NewReader(replace(text, "0:1 1:0.120 2:0.092", "0:1 1:0.120 2:0.5")), allowAll())
	refused(t, err, "symmetric", "row 1, column 2 is 0.5")
	objects[datasets.Points](t, read(t, "1 0:1 1:5 2:3\n2 0:2 1:4 2:7\n", allowAll()).Data())
}

func TestASquareTable(t *testing.T) {
	const gram = "4,1,0.5\n1,3,2\n0.5,2,5\n"
	want := []float64{4, 1, 0.5, 1, 3, 2, 0.5, 2, 5}
	around := func(header string, formats ...string) string {
		rows := strings.Fields(gram)
		return header + rowsOf(3, func(i int) string { return replace(formats[i], "ROW", rows[i]) })
	}
	labels := []int{0, 1, 1}
	for name, c := range map[string]struct {
		text string
		y    []int
	}{
		"bare":              {gram, nil},
		"spaces":            {replace(gram, ",", " "), nil},
		"a header":          {"p,q,r\n" + gram, nil},
		"names":             {around(",p,q,r\n", "p,ROW", "q,ROW", "r,ROW"), nil},
		"names, no header":  {around("", "p,ROW", "q,ROW", "r,ROW"), nil},
		"R's numbers":       {around(`"","1","2","3"`+"\n", `"1",ROW`, `"2",ROW`, `"3",ROW`), nil},
		"pandas' numbers":   {around(",0,1,2\n", "0,ROW", "1,ROW", "2,ROW"), nil},
		"label last":        {around("", "ROW,0", "ROW,1", "ROW,1"), labels},
		"label first":       {around("", "-1,ROW", "1,ROW", "1,ROW"), labels},
		"names and a label": {around("name,p,q,r,toxic\n", "p,ROW,no", "q,ROW,yes", "r,ROW,yes"), labels},
		"both first":        {around("name,toxic,p,q,r\n", "p,0,ROW", "q,1,ROW", "r,1,ROW"), labels},
		"columns reordered": {"name,r,p,q\np,0.5,4,1\nq,2,1,3\nr,5,0.5,2\n", nil},
	} {
		t.Run(name, func(t *testing.T) {
			o := options{Precomputed: true}
			got := read(t, c.text, o)
			m := objects[datasets.Matrix](t, got.Data())
			equal(t, "values", values(m), want)
			equal(t, "labels", got.Y, c.y)
			equal(t, "for a model", objects[datasets.Matrix](t, score(t, saved(t, c.text, o), c.text, options{}).Data()).Rows, m.Rows)
		})
	}
	rounded := objects[datasets.Matrix](t, read(t, replace(gram, "4,1,", "4,1.00002,"), options{Precomputed: true}).Data())
	equal(t, "made symmetric", rounded.At(0, 1), rounded.At(1, 0))
	mentions(t, read(t, gram, options{Allow: datasets.AllowAll}).Warnings, "symmetric", "--kernel precomputed")
	for cause, text := range map[string]string{
		"must be square":       gram + "1,2,3\n",
		"row 2, column 3 is 9": replace(gram, "1,3,2", "1,3,9"),
		"line 2: a kernel":     replace(gram, "1,3,2", "1,NA,2"),
		"serial number":        fixture(t, "xor4.svm"),
	} {
		_, err := datasets.Read(strings.NewReader(text), options{Precomputed: true})
		refused(t, err, cause)
	}
}

func TestNewMatrix(t *testing.T) {
	m, err := datasets.NewMatrix(datasets.Points{Dim: 2, Values: []float64{1, 2, 2, 5}})
	equal(t, "error", err, nil)
	equal(t, "values", values(m), []float64{1, 2, 2, 5})
	_, err = datasets.NewMatrix(datasets.Points{Dim: 2, Values: []float64{1, 2, 3, 5}})
	refused(t, err, "symmetric")
	_, err = datasets.NewMatrix(datasets.Points{Dim: 2, Values: []float64{1, 2}})
	refused(t, err, "square")
}
