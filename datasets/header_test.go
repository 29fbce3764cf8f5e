package datasets_test

import (
	"slices"
	"strings"
	"testing"

	"kernellab/datasets"
)

func TestABlankAboveAnIndexMarksAHeader(t *testing.T) {
	for name, file := range map[string]string{
		"in order": ",review,sentiment\n0,very good,pos\n1,very bad,neg\n2,quite good,pos\n3,quite bad,neg\n",
		"shuffled": ",review,sentiment\n7,very good,pos\n0,very bad,neg\n12,quite good,pos\n3,quite bad,neg\n",
	} {
		got, err := datasets.Read(strings.NewReader(file), datasets.ReadOptions{Features: "review", Allow: datasets.AllowTexts})
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if got.Schema.Label.Name != "sentiment" || !slices.Equal(got.Lines, []int{2, 3, 4, 5}) {
			t.Errorf("%s: label %q on lines %v", name, got.Schema.Label.Name, got.Lines)
		}
	}
	got, err := datasets.Read(strings.NewReader(",red,yes\n1,blue,no\n2,red,yes\n3,blue,no\n4,red,yes\n"), datasets.ReadOptions{Label: "3"})
	if err != nil || got.Schema.Named {
		t.Errorf("a row of data with a gap is taken as a header, or fails: %v", err)
	}
}

func TestANameInTheFirstRowPointsToTheHeaderOption(t *testing.T) {
	const file = "400,500,kind\n0.1,0.2,a\n0.3,0.1,b\n0.5,0.6,a\n0.2,0.9,b\n"
	for _, o := range []datasets.ReadOptions{{Label: "Kind"}, {Features: "400"}, {Exclude: "500"}, {Group: "kind"}} {
		o.Header = "no"
		if _, err := datasets.Read(strings.NewReader(file), o); err == nil || !strings.Contains(err.Error(), "line 1 is read as data") {
			t.Errorf("%+v: %v", o, err)
		}
	}
	if _, err := datasets.Read(strings.NewReader(file), datasets.ReadOptions{Header: "no", Label: "age"}); err == nil ||
		!strings.Contains(err.Error(), "give a number") {
		t.Errorf("a name that is nowhere: %v", err)
	}
}
