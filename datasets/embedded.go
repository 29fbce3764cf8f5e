package datasets

import (
	"bytes"
	"embed"
)

//go:embed data/*.csv
var embedded embed.FS

// Embedded reads one of the real sets that Builtins lists, exactly as Read would from a file.
func Embedded(name string, o ReadOptions) (*Table, error) {
	data, err := embedded.ReadFile("data/" + name + ".csv")
	if err != nil {
		return nil, unknownSet(name, false)
	}
	return Read(bytes.NewReader(data), o)
}
