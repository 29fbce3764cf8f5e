package datasets

import (
	"bytes"
	"cmp"
	"embed"

	"kernellab/advice"
	"kernellab/datasets/internal/grid"
	"kernellab/datasets/internal/roles"
)

//go:embed data/*.csv
var embedded embed.FS

// Embedded reads one of the tables that [AllBuiltins] lists, as Read would from a file.
// The set co2 has a numeric target and a held-out part, and promoters is [Texts].
// Unlike a file, it drops rows with gaps and makes no groups unless the options say so, since the lessons quote its results.
func Embedded(name string, o ReadOptions) (*Table, error) {
	o.Missing, o.Group = cmp.Or(o.Missing, MissingDrop), cmp.Or(o.Group, roles.None)
	for _, s := range synthetics() {
		if s.Name == name {
			return s.read(o)
		}
	}
	data, err := embedded.ReadFile("data/" + name + ".csv")
	if err != nil {
		return nil, unknownSet(name, false)
	}
	switch name {
	case "co2":
		return readCO2(data, o)
	case "promoters":
		o.Allow |= AllowTexts
	}
	return Read(bytes.NewReader(data), o)
}

// readCO2 holds out the later years, so that a model has to predict the future.
func readCO2(data []byte, o ReadOptions) (*Table, error) {
	t, err := Read(bytes.NewReader(data), o)
	if err != nil {
		return nil, err
	}
	earlier, _, _ := bytes.Cut(data, []byte("\n1992."))
	lastLine := bytes.Count(earlier, []byte("\n")) + 1
	t.HeldOut = t.Select(grid.Where(t.Len(), func(i int) bool { return t.Lines[i] > lastLine }))
	t.Set = t.Select(grid.Where(t.Len(), func(i int) bool { return t.Lines[i] <= lastLine }))
	t.Usable = t.Len()
	t.note(advice.Text("the years from 1992 are held out"))
	return t, nil
}
