package home

import (
	"os"
	"strings"
	"testing"
)

func TestWhatAnUploadReplacesIsKept(t *testing.T) {
	f, _ := testFolder(t)
	client, _ := connect(t, f)
	check(t, client.Mkdir("data"))
	for _, content := range []string{"the whole file", "the wh", "the"} {
		check(t, send(client, "data/a", os.O_CREATE|os.O_TRUNC, content, 0))
	}
	wantContent(t, f, "previous/data/a", "the wh")
	wantContent(t, f, "previous/data/a.~1~", "the whole file")
	wantError(t, send(client, "previous/free", os.O_CREATE, "outside the quota", 0), "permission denied")
	wantError(t, f.rename("data/a", "previous/free", false), "can only be read")
	check(t, client.PosixRename("previous/data/a.~1~", "data/a"))
	wantContent(t, f, "data/a", "the whole file")
}

func TestCopiesAreBoundedAndBlockNoUpload(t *testing.T) {
	f, _ := testFolder(t)
	client, _ := connect(t, f)
	for _, content := range []string{"old", "new"} {
		check(t, send(client, "small", os.O_CREATE, content, 0))
	}
	const large = 1<<20 - 3
	for _, letter := range []string{"a", "b", "c", "d"} {
		check(t, send(client, "large", os.O_CREATE|os.O_TRUNC, strings.Repeat(letter, large), 0))
	}
	wantContent(t, f, "previous/large", strings.Repeat("c", large))
	wantContent(t, f, "previous/small", "old")
	if entries, err := f.ReadDir("previous"); len(entries) != 2 {
		t.Errorf("the copies are %v (%v)", entries, err)
	}
	wantError(t, f.rename("previous/large", "again", false), "at most 1 MiB")
}

func TestCopiesHideNothingStored(t *testing.T) {
	f, _ := testFolder(t)
	client, _ := connect(t, f)
	for _, content := range []string{"old", "new"} {
		check(t, send(client, "previous", os.O_CREATE, content, 0))
	}
	wantContent(t, f, "previous", "new")
	wantContent(t, f, "previous-2/previous", "old")
}
