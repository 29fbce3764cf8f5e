package cli

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"strings"
	"testing"

	"kernellab/internal/base/files"
)

const smallTable = "u,v,kind\n1,2,a\n2,1,a\n8,9,b\n9,8,b\n"

// inFolderWith moves the test to a new folder that holds the files.
func inFolderWith(t *testing.T, contents map[string]string) {
	t.Chdir(t.TempDir())
	for name, content := range contents {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func folderContents(t *testing.T) map[string]string {
	entries, _ := os.ReadDir(".")
	contents := map[string]string{}
	for _, entry := range entries {
		if entry.Type().IsRegular() {
			contents[entry.Name()] = contentOf(t, entry.Name())
		}
	}
	return contents
}

func TestAWriteReplacesOnlyItsOwnKind(t *testing.T) {
	for _, line := range []string{
		"fit --save out", "fit --data wave --machine svr --save-libsvm out", "tune --n 20 --save out",
		"show --out out.csv", "show --pane spectrum --out out.png", "show --pane spectrum --out out.svg", "show --pane spectrum --out out.pdf",
	} {
		args := strings.Fields(line)
		name := args[len(args)-1]
		inFolderWith(t, map[string]string{name: smallTable})
		refuses(t, 1, args, name, "--force")
		if got := folderContents(t); !maps.Equal(got, map[string]string{name: smallTable}) {
			t.Errorf("%s was refused, and left %q", line, got)
		}
		succeed(t, append(args, "--force")...)
		succeed(t, args...)
		if got := folderContents(t); len(got) != 1 || got[name] == smallTable {
			t.Errorf("%s left %.40q", line, got)
		}
	}
	inFolderWith(t, map[string]string{"empty": "", "other.json": `{"bias": [1]}`, "thesis.pdf": "%PDF-1.5\n1 0 obj\n"})
	refuses(t, 1, []string{"show", "--out", "thesis.pdf"}, "--force")
	succeed(t, "fit", "--save", "empty")
	succeed(t, "fit", "--data", "wave", "--machine", "svr", "--save-libsvm", "empty")
	succeed(t, "fit", "--save", os.DevNull)
	refuses(t, 1, []string{"fit", "--save", "other.json"}, "not a model")
	succeed(t, "show", "--out", "pane.csv")
	refuses(t, 1, []string{"show", "--pane", "spectrum", "--out", "pane.csv"}, "same header")
}

func TestNotEvenForceReplacesTheDataOrAProtectedFile(t *testing.T) {
	contents := map[string]string{"data.csv": smallTable, "test.csv": smallTable, "kept.csv": smallTable}
	inFolderWith(t, contents)
	if err := errors.Join(os.Chmod("kept.csv", 0o444), os.Mkdir("sub", 0o700)); err != nil {
		t.Fatal(err)
	}
	names := []string{"data.csv", "./data.csv", "sub/../data.csv"}
	if os.Symlink("data.csv", "soft.csv") == nil && os.Link("data.csv", "hard.csv") == nil {
		names, contents["hard.csv"] = append(names, "soft.csv", "hard.csv"), smallTable
	}
	for _, line := range []string{"fit data.csv --save", "tune test.csv --test data.csv --save-libsvm", "show data.csv --out"} {
		for _, name := range names {
			refuses(t, 1, append(strings.Fields(line), name, "--force"), "would overwrite")
		}
		refuses(t, 1, append(strings.Fields(line), "kept.csv", "--force"), "write-protected")
	}
	redirected, err := os.Open("data.csv")
	if err != nil {
		t.Fatal(err)
	}
	s := testSession("")
	s.stdin = redirected
	mentions(t, s.capture(t, "fit", "-", "--save", "data.csv", "--force").stderr, "would overwrite")
	if got := folderContents(t); !maps.Equal(got, contents) || redirected.Close() != nil {
		t.Errorf("the folder now holds %q", got)
	}
}

// The data is missing, so each message shows that the target was looked at first.
func TestATargetIsCheckedBeforeTheWork(t *testing.T) {
	inFolderWith(t, map[string]string{"table": smallTable})
	for line, part := range map[string]string{"--save .": "is a directory", "--save nowhere/m": "no folder", "--save table": "--force"} {
		refuses(t, 1, strings.Fields("tune missing.csv "+line), part)
	}
	for line, part := range map[string]string{
		"fit --save m --save-libsvm ./m": "different files", "fit --save --json": "looks like a flag",
		"show --out --bare": "looks like a flag", "class report --state --by-step": "looks like a flag",
	} {
		refuses(t, 2, strings.Fields(line), part)
	}
	if got := folderContents(t); len(got) != 1 {
		t.Errorf("the folder now holds %q", got)
	}
}

// interruptingFolder stands for a signal that comes during a write.
type interruptingFolder struct {
	files.Folder
	interrupt func()
}

func (f interruptingFolder) WriteFile(name string, data []byte) error {
	f.interrupt()
	return f.Folder.WriteFile(name, data)
}

func TestASignalDuringASaveLetsItFinish(t *testing.T) {
	inFolderWith(t, nil)
	ctx, cancel := context.WithCancel(t.Context())
	var out strings.Builder
	s := testSession("")
	s.stdout, s.stderr, s.workspace.Folder = &out, &out, interruptingFolder{s.workspace.Folder, cancel}
	status := s.run(ctx, []string{"fit", "--data", "wave", "--machine", "svr", "--save", "own", "--save-libsvm", "theirs"})
	if got := folderContents(t); status != 0 || strings.Contains(out.String(), "interrupted") || len(got) != 2 {
		t.Errorf("status %d and %d files after:\n%s", status, len(got), out.String())
	}
	if status := s.run(ctx, []string{"fit", "--seed", "2", "--save", "late"}); status != 1 || len(folderContents(t)) != 2 {
		t.Errorf("an interrupted fit has status %d, or wrote a file", status)
	}
}

func TestAFitThatDidNotConvergeIsNotSaved(t *testing.T) {
	model := scratch(t, "model")
	args := []string{"fit", awkward + "unscaled.svm", "--kernel", "poly", "--cv", "0", "--save", model}
	o := testSession("").capture(t, args...)
	if _, err := os.Stat(model); o.status != 1 || !errors.Is(err, fs.ErrNotExist) || strings.Contains(o.stdout, "Saved") {
		t.Errorf("the file gives %v after %+v", err, o)
	}
	mentions(t, o.stderr, "not saved: not converged", "--scale standard; or add --force")
	mentions(t, succeed(t, append(args, "--force")...).stdout, "Saved")
}

func TestOnlyTablesGuardAFormula(t *testing.T) {
	data := fileWith(t, "@u,kind\n-1.5,=A1\n-2,=A1\n-3,=A1\n7,b\n8,b\n9,b\n")
	model, table := scratch(t, "model"), scratch(t, "table.csv")
	succeed(t, "fit", data, "--scale", "none", "--probability", "--save", model)
	if got := succeed(t, "predict", model, data).stdout; !strings.HasPrefix(got, "=A1\n") {
		t.Errorf("plain predict prints %q", got)
	}
	mentions(t, succeed(t, "predict", model, data, "--probability").stdout, "\n'=A1,")
	succeed(t, "show", data, "--scale", "none", "--out", table)
	mentions(t, contentOf(t, table), ",'@u,", ",-1.5,", ",'=A1,")
}
