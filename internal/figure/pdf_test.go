package figure

import (
	"bytes"
	"compress/zlib"
	"io"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestAPDFKeepsItsFormulasAsText(t *testing.T) {
	f := sampleFigure(ringsChart(), heatChart(-1))
	data := encode(t, f, "f.pdf")
	if !bytes.HasPrefix(data, []byte("%PDF-")) || !bytes.Contains(data, []byte("/Subtype /Image")) {
		t.Fatalf("not a PDF with an image: %.40q", data)
	}
	_, stream, _ := bytes.Cut(data, []byte("stream\n")) // the first is the page's
	reader, err := zlib.NewReader(bytes.NewReader(stream))
	if err != nil {
		t.Fatal(err)
	}
	page, err := io.ReadAll(reader)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{"−γ‖x − z‖²", "support vector", "x₂"} {
		want, err := unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewEncoder().Bytes([]byte(text))
		if err != nil || !bytes.Contains(page, want) {
			t.Errorf("%q is not on the page (%v)", text, err)
		}
	}
}
