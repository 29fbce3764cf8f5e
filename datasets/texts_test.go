package datasets_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"kernellab/datasets"
)

func messages() datasets.Texts {
	texts := datasets.Texts{`"Call me, now`, "007", `she said "yes"`, "1,000", "#1 prize"}
	for i := range 300 {
		texts = append(texts, fmt.Sprintf("message number %d%s, with no meaning at all", i, strings.Repeat("; more", i%3)))
	}
	texts[0], texts[5] = texts[5], texts[0]
	return texts
}

func TestATableWhoseOnlyFeatureIsText(t *testing.T) {
	want := messages()
	table := func(header, format string) string {
		return header + rowsOf(len(want), func(i int) string {
			return replace(format, "N", fmt.Sprint(i), "CLASS", []string{"ham", "spam"}[i%2], "RAW", want[i], "TEXT",
				`"`+replace(want[i], `"`, `""`)+`"`)
		})
	}
	for name, c := range map[string]struct{ text, features string }{
		"CSV":                {table("text,class\n", "TEXT,CLASS"), ""},
		"label first":        {table("v1,v2,,\n", "CLASS,TEXT,,"), ""},
		"tabs and no quotes": {table("", "CLASS\tRAW"), ""},
		"an ID and a name":   {table("id,sender,body,kind\n", "N,pN,TEXT,CLASS"), ""},
		"picked":             {table("size,body,class\n", "N.5,TEXT,CLASS"), "body"},
	} {
		t.Run(name, func(t *testing.T) {
			o := options{Allow: datasets.AllowTexts, Features: c.features}
			got := read(t, c.text, o)
			equal(t, "texts", objects[datasets.Texts](t, got.Data()), want)
			equal(t, "classes", got.Classes, []string{"ham", "spam"})
			equal(t, "for a model", score(t, saved(t, c.text, o), c.text, options{}).Data(), got.Data())
			_, err := datasets.Read(strings.NewReader(c.text), options{Features: c.features})
			equal(t, "refused unless allowed", err != nil, true)
		})
	}
	mixed := table("size,body,class\n", "N.5,TEXT,CLASS")
	mentions(t, read(t, mixed, allowAll()).Notes, "--features body")
	_, err := datasets.Read(strings.NewReader(mixed), options{Allow: datasets.AllowAll, Features: "size,body"})
	refused(t, err, "only as the one feature")
	equal(t, "harmless", read(t, "text,class\n\"a\x1b\nb\",p\ncar,q\n", allowAll()).X, datasets.Data(datasets.Texts{"a\ufffd b", "car"}))
}

func TestOneTextOnEachLine(t *testing.T) {
	schema := saved(t, "body,class\nfree prize,spam\nsee you,ham\nwin now,spam\n", allowAll())
	want := datasets.Texts{"hello, you there", "call me now", "yes; no"}
	lines := strings.Join(want, "\n") + "\n"
	for _, text := range []string{lines, "Body\n" + lines, "\"body\"\n" + eachLine(lines, `"LINE"`),
		"class,body\n" + eachLine(lines, `ham,"LINE"`)} {
		equal(t, text, objects[datasets.Texts](t, score(t, schema, text, options{}).Data()), want)
	}
	equal(t, "one line", objects[datasets.Texts](t, score(t, schema, "free, now\n", options{}).Data()), datasets.Texts{"free, now"})
	unlabelled := options{Allow: datasets.AllowAll, Label: "none"}
	equal(t, "without labels", objects[datasets.Texts](t, read(t, lines, unlabelled).Data()), want)
	equal(t, "numbers stay numbers", read(t, "a b\n1 2\n3 4\n", unlabelled).Points().Values, []float64{1, 2, 3, 4})
	equal(t, "in one column too", read(t, "a\n1\n", unlabelled).Points().Values, []float64{1})
	equal(t, "sequences", [2]bool{want.AreSequences(), datasets.Texts{"acgt", "ggta"}.AreSequences()}, [2]bool{false, true})
}

func TestOneColumnOfSentencesNeedsNoOptions(t *testing.T) {
	for _, want := range []datasets.Texts{
		{"the food was good", "the food was bad", "we loved the cake"},
		{"cold", "a great meal", "never again, not ever", "it was very cold in there", "so so"},
	} {
		text := "review\n" + strings.Join(want, "\n") + "\n"
		for _, features := range []string{"", "review"} {
			_, err := datasets.Read(strings.NewReader(text), options{Allow: datasets.AllowAll, Features: features})
			equal(t, "no label", errors.Is(err, datasets.ErrNoLabel), true)
			got := read(t, text, options{Allow: datasets.AllowAll, Features: features, Label: "none"})
			equal(t, "texts", objects[datasets.Texts](t, got.Data()), want)
		}
	}
	equal(t, "a table of words", read(t, "sky wind play\nsun low yes\nrain high no\nsun high yes\nrain low no\n",
		options{Allow: datasets.AllowAll, Label: "play"}).Classes, []string{"no", "yes"})
}

func TestABlankLineAmongTextsKeepsItsPlace(t *testing.T) {
	schema := saved(t, "body,class\nfree prize,spam\nsee you,ham\nwin now,spam\n", allowAll())
	for _, header := range []string{"", "body\n"} {
		rows := score(t, schema, header+"good food\n\nzzz, qq\n\n", options{})
		equal(t, "places", rows.Index, []int{0, -1, 1})
		mentions(t, rows.Warnings, "cannot score")
	}
}
