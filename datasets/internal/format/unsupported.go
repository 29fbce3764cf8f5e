package format

import (
	"errors"
	"strings"
)

// checkSupported names a binary format that is not read, with what to do about it.
func checkSupported(magic string) error {
	const tarMark = 257 // where a tar archive names its format
	if len(magic) > tarMark && strings.HasPrefix(magic[tarMark:], "ustar") && strings.Contains(magic[:tarMark], "\x00") {
		return errors.New("the file is a tar archive: unpack it first")
	}
	for _, other := range []struct{ magic, what string }{
		{"\xd0\xcf\x11\xe0", "an old or encrypted Excel workbook: save it as .xlsx without a password, or as CSV"},
		{"PAR1\x15", "a Parquet file: save it as CSV"},
		{"ARROW1\x00", "an Arrow or Feather file: save it as CSV"},
		{"MATLAB 5.0 MAT", "a binary MATLAB file: save the data as CSV, with writematrix"},
		{"MATLAB 7.3 MAT", "a binary MATLAB file: save the data as CSV, with writematrix"},
		{"\x89HDF", "a binary HDF5 file: save the data as CSV"},
		{"\x93NUMPY", "a binary NumPy file: save the data as CSV, with numpy.savetxt"},
		{"RDX2\n", "a binary R data file: save the data as CSV, with write.csv"},
		{"RDX3\n", "a binary R data file: save the data as CSV, with write.csv"},
		{"X\n\x00\x00\x00", "a binary R data file: save the data as CSV, with write.csv"},
		{"$FL2", "a binary SPSS file: save the data as CSV"},
		{"<stata_dta>", "a binary Stata file: save the data as CSV"},
		{"SQLite format 3\x00", "a binary SQLite database: save the table as CSV"},
		{"%PDF-", "a PDF document, not a table: save the data as CSV"},
		{"BZh91AY", "compressed with bzip2: unpack it first"},
		{"\xfd7zXZ", "compressed with xz: unpack it first"},
		{"\x28\xb5\x2f\xfd", "compressed with zstd: unpack it first"},
		{"7z\xbc\xaf", "a 7-Zip archive: unpack it first"},
	} {
		if strings.HasPrefix(magic, other.magic) {
			return errors.New("the file is " + other.what)
		}
	}
	return nil
}
