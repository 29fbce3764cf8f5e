package datasets_test

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"kernellab/datasets"
)

// endless repeats a text for ever, so that only a limit can end the reading.
type endless struct {
	text string
	read int
}

func (e *endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = e.text[(e.read+i)%len(e.text)]
	}
	e.read += len(p)
	return len(p), nil
}

func TestLimitsStopTheReading(t *testing.T) {
	for name, c := range map[string]struct {
		start, text string
		limits      datasets.Limits
		want        string
	}{
		"bytes":          {"", "1,2,a\n", datasets.Limits{Bytes: 300_000}, "300000 bytes"},
		"rows":           {"", "1,2,a\n", datasets.Limits{Rows: 1000}, "1000 rows"},
		"columns":        {"", "1,2,a\n", datasets.Limits{Columns: 2}, "limit of 2"},
		"cells":          {"", "1,2,a\n", datasets.Limits{Cells: 900}, "900 cells"},
		"one line":       {"", "1,", datasets.Limits{Columns: 10}, "line 1: a row passes"},
		"open quote":     {strings.Repeat("1,2,a\n", 400) + `1,2,"`, "1,2,a\n", datasets.Limits{Columns: 10}, "line 401: a row passes"},
		"LIBSVM bytes":   {"", "1 1:2.5\n", datasets.Limits{Bytes: 300_000}, "300000 bytes"},
		"LIBSVM rows":    {"", "1 1:2\n", datasets.Limits{Rows: 1000}, "1000 rows"},
		"LIBSVM indices": {"", "1 11:2\n", datasets.Limits{Columns: 10}, "10 columns"},
		"LIBSVM cells":   {"", "1 99999:2\n", datasets.Limits{}, "100000000 cells"},
	} {
		t.Run(name, func(t *testing.T) {
			rest := &endless{text: c.text}
			_, err := datasets.Read(io.MultiReader(strings.NewReader(c.start), rest), options{Limits: c.limits})
			refused(t, err, c.want)
			if rest.read > 2<<20 {
				t.Errorf("read %d bytes before refusing", rest.read)
			}
		})
	}
}

func TestLimitsApplyAfterUnpackingAndEncoding(t *testing.T) {
	packed := gzipped(t, strings.Repeat(body, 1000))
	_, err := datasets.Read(strings.NewReader(packed), options{Limits: datasets.Limits{Bytes: int64(len(packed))}})
	refused(t, err, "limit", "bytes")
	_, err = datasets.Read(strings.NewReader("k,class\n"+strings.Repeat("p,a\nq,b\nr,a\n", 2)), options{Limits: datasets.Limits{Cells: 12}})
	refused(t, err, "12 cells", "--features")
}

func TestAFileAtItsLimitsIsRead(t *testing.T) {
	equal(t, "rows", read(t, tidy, options{Limits: datasets.Limits{Bytes: int64(len(tidy)), Rows: 6, Columns: 3, Cells: 18}}).Len(), 6)
}

func BenchmarkRead(b *testing.B) {
	for _, format := range []string{"table", "libsvm"} {
		for _, rows := range []int{10_000, 100_000, 1_000_000} {
			b.Run(fmt.Sprintf("%s/%dx20", format, rows), func(b *testing.B) {
				data := randomFile(format, rows, 20)
				b.SetBytes(int64(len(data)))
				b.ReportAllocs()
				for b.Loop() {
					if table, err := datasets.Read(bytes.NewReader(data), options{}); err != nil || table.Len() != rows {
						b.Fatal("not every row was read: ", err)
					}
				}
			})
		}
	}
}

func randomFile(format string, rows, columns int) []byte {
	random := rand.New(rand.NewPCG(1, 2))
	var data []byte
	for i := range rows {
		data = append(data, "ab"[i%2])
		for j := range columns {
			if format == "table" {
				data = fmt.Appendf(data, ",%.5f", random.NormFloat64())
			} else {
				data = fmt.Appendf(data, " %d:%.5f", j+1, random.NormFloat64())
			}
		}
		data = append(data, '\n')
	}
	return data
}
