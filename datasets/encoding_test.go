package datasets_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/htmlindex"

	"kernellab/datasets"
)

func TestASchemaRemembersItsEncodingAndSparesUTF8(t *testing.T) {
	for name, word := range map[string]string{"latin1": "grün", "shift_jis": "緑色", "iso-2022-jp": "緑色", "utf-16le": "grün"} {
		codec, err := htmlindex.Get(name)
		if err != nil {
			t.Fatal(err)
		}
		encode := func(text string) string {
			encoded, err := codec.NewEncoder().String(text)
			if err != nil {
				t.Fatal(err)
			}
			return encoded
		}
		short := "x,class\n1,red\n2," + word + "\n3,red\n4," + word + "\n"
		trained, err := datasets.Read(strings.NewReader(encode(short)), datasets.ReadOptions{Encoding: name})
		if err != nil || trained.Schema.Encoding == "" {
			t.Fatalf("%s: the encoding is not kept: %v", name, err)
		}
		late := "x,class\n" + strings.Repeat("1,red\n", 30_000) + strings.Repeat("2,"+word+"\n", 10_000)
		for i, file := range []string{encode(short), short, "\ufeff" + short, encode(late), late} {
			rows, err := trained.Schema.Read(strings.NewReader(file), datasets.ReadOptions{})
			if err != nil {
				t.Fatalf("%s, file %d: %v", name, i, err)
			}
			if !slices.Contains(rows.Labels, word) || len(rows.Warnings) > 0 {
				t.Errorf("%s, file %d: warnings %q", name, i, rows.Warnings)
			}
		}
	}
	if got, err := datasets.Read(strings.NewReader("x,class\n1,a\n2,b\n"), datasets.ReadOptions{Encoding: "UTF8"}); err != nil || got.Schema.Encoding != "" {
		t.Errorf("UTF-8 needs a newer model, or fails: %v", err)
	}
}
