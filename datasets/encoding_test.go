package datasets_test

import (
	"errors"
	"strings"
	"testing"

	"golang.org/x/text/encoding/htmlindex"

	"kernellab/datasets"
)

func TestAFileToPredictIsOfferedTheTrainingEncoding(t *testing.T) {
	for name, word := range map[string]string{"windows-1252": "grün", "shift_jis": "緑色", "utf-16le": "grün"} {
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
		_, err = trained.Schema.Read(strings.NewReader(encode(short)), options{})
		refused(t, err, "--encoding "+name)
		equal(t, "is ErrEncoding", errors.Is(err, datasets.ErrEncoding), true)
		equal(t, "as told", score(t, trained.Schema, encode(short), options{Encoding: name}).Labels[1], word)
		equal(t, "UTF-8", score(t, trained.Schema, short, options{}).Labels[1], word)
	}
	const japanese = "x,class\n1,\x8c\xa2\n2,\x94\x4c\n"
	equal(t, "Python's name", read(t, japanese, options{Encoding: "cp932"}).Classes, []string{"犬", "猫"})
	_, err := datasets.Read(strings.NewReader(japanese), options{Encoding: "euc_jp"})
	refused(t, err, "line 2 is not euc-jp")
	for _, name := range []string{"latin-1", "utf-8-sig"} {
		equal(t, name, read(t, tidy, options{Encoding: name}).Len(), 6)
	}
	if got, err := datasets.Read(strings.NewReader("x,class\n1,a\n2,b\n"), datasets.ReadOptions{Encoding: "UTF8"}); err != nil ||
		got.Schema.Encoding != "" {
		t.Errorf("UTF-8 needs a newer model, or fails: %v", err)
	}
}
