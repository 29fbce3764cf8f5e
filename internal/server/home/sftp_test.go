package home

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pkg/sftp"
	"golang.org/x/crypto/ssh"
)

const (
	flagRead = 1 << iota
	flagWrite
	flagAppend
	flagCreate
	flagTruncate
	flagExclusive
)

const (
	closePacket   packetType = 4
	opendirPacket packetType = 11
	removePacket  packetType = 13
	statusPacket  packetType = 101

	statusOK, statusEOF, statusDenied, statusFailure, statusUnsupported = 0, 1, 3, 4, 8
)

// rawClient sends what a library's client would not.
type rawClient struct {
	t    *testing.T
	conn net.Conn
}

// answer is a status, or else a handle or data.
type answer struct {
	status uint32
	text   string
}

func connectRaw(t *testing.T, f *Folder) rawClient {
	near, far := net.Pipe()
	served := make(chan struct{})
	go func() {
		defer close(served)
		_ = f.Serve(far, far, io.Discard)
		_ = far.Close()
	}()
	t.Cleanup(func() {
		_ = near.Close()
		<-served
	})
	c := rawClient{t, near}
	c.ask(initPacket, nil)
	return c
}

// packet gives every request the id 3, which INIT reads as the version.
func packet(kind packetType, fields []byte) []byte {
	body := append([]byte{byte(kind), 0, 0, 0, 3}, fields...)
	return append(binary.BigEndian.AppendUint32(nil, uint32(len(body))), body...)
}

func (c rawClient) ask(kind packetType, fields []byte) answer {
	c.t.Helper()
	_, err := c.conn.Write(packet(kind, fields))
	check(c.t, err)
	return c.receive()
}

func (c rawClient) receive() answer {
	c.t.Helper()
	var length uint32
	check(c.t, binary.Read(c.conn, binary.BigEndian, &length))
	body := make([]byte, length)
	_, err := io.ReadFull(c.conn, body)
	check(c.t, err)
	if packetType(body[0]) == statusPacket {
		return answer{status: binary.BigEndian.Uint32(body[5:])}
	}
	return answer{text: string(body[9:])}
}

func text(s string) []byte { return ssh.Marshal(struct{ S string }{s}) }

func (c rawClient) open(name string, flags uint32) answer {
	return c.ask(openPacket, ssh.Marshal(struct {
		Name              string
		Flags, Attributes uint32
	}{name, flags, 0}))
}

func (c rawClient) read(handle string) answer {
	return c.ask(readPacket, ssh.Marshal(struct {
		Handle string
		Offset uint64
		Length uint32
	}{handle, 0, 100}))
}

func writeFields(handle string, offset uint64, data string) []byte {
	return ssh.Marshal(struct {
		Handle string
		Offset uint64
		Data   string
	}{handle, offset, data})
}

// contentOf returns "absent" for a file that is.
func contentOf(dir, name string) string {
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		return "absent"
	}
	return string(data)
}

// afterOpenFlags is what the draft makes of opening a file, writing X at its start, and closing it.
func afterOpenFlags(flags uint32, before string) (opens bool, after string) {
	has := func(flag uint32) bool { return flags&flag != 0 }
	exists := before != "absent"
	contradictory := !has(flagRead|flagWrite|flagCreate) || has(flagTruncate) && !has(flagWrite) || has(flagExclusive) && !has(flagCreate)
	if contradictory || exists && has(flagExclusive) || !exists && !has(flagCreate) {
		return false, before
	}
	if after = before; !exists || has(flagTruncate) {
		after = ""
	}
	switch {
	case !has(flagWrite):
		return true, after
	case has(flagAppend) || after == "":
		return true, after + "X"
	}
	return true, "X" + after[1:]
}

func TestEveryCombinationOfOpenFlags(t *testing.T) {
	f, dir := testFolder(t)
	c := connectRaw(t, f)
	for flags := range uint32(knownFlags + 1) {
		for _, before := range []string{"old", "absent"} {
			check(t, os.RemoveAll(filepath.Join(dir, "a")))
			if before != "absent" {
				check(t, os.WriteFile(filepath.Join(dir, "a"), []byte(before), 0o600))
			}
			opens, after := afterOpenFlags(flags, before)
			opened := c.open("a", flags)
			if (opened.status == statusOK) != opens {
				t.Fatalf("flags %06b on %s: opening gives %+v", flags, before, opened)
			}
			if opens {
				wantWritten, wantRead := answer{}, answer{text: after}
				if flags&flagWrite == 0 {
					wantWritten.status = statusDenied
				}
				if flags&flagRead == 0 {
					wantRead = answer{status: statusDenied}
				} else if after == "" {
					wantRead.status = statusEOF
				}
				written, read := c.ask(writePacket, writeFields(opened.text, 0, "X")), c.read(opened.text)
				if closed := c.ask(closePacket, text(opened.text)); written != wantWritten || read != wantRead || closed.status != statusOK {
					t.Errorf("flags %06b on %s: write %+v, read %+v, close %+v", flags, before, written, read, closed)
				}
			}
			if got := contentOf(dir, "a"); got != after {
				t.Errorf("flags %06b on %s leave %q, want %q", flags, before, got, after)
			}
		}
	}
	if got := c.open("a", flagRead|0x40); got.status != statusUnsupported {
		t.Errorf("an unknown flag gives %+v", got)
	}
}

func TestRequestsSentTogetherKeepTheirOrder(t *testing.T) {
	f, _ := testFolder(t)
	c := connectRaw(t, f)
	handle := c.open("log", flagWrite|flagCreate|flagAppend).text
	var requests []byte
	var want strings.Builder
	for i := range 200 {
		requests = append(requests, packet(writePacket, writeFields(handle, 0, fmt.Sprintln(i)))...)
		fmt.Fprintln(&want, i)
	}
	go func() { _, _ = c.conn.Write(append(requests, packet(closePacket, text(handle))...)) }()
	for range 201 {
		if got := c.receive(); got.status != statusOK {
			t.Fatalf("got %+v", got)
		}
	}
	wantContent(t, f, "log", want.String())
}

func TestRequestsOnTheWrongThingAreRefused(t *testing.T) {
	f, _ := testFolder(t)
	check(t, f.WriteFile("file", []byte("old")))
	check(t, f.mkdir("dir"))
	c := connectRaw(t, f)
	dir := c.ask(opendirPacket, text("/")).text
	reading, writing := c.open("file", flagRead).text, c.open("new", flagWrite|flagCreate).text
	truncate := ssh.Marshal(struct {
		Handle string
		Flags  uint32
		Size   uint64
	}{reading, 1, 0})
	for name, got := range map[string]answer{
		"READ of a directory":       c.read(dir),
		"WRITE to a directory":      c.ask(writePacket, writeFields(dir, 0, "X")),
		"READDIR of a download":     c.ask(readdirPacket, text(reading)),
		"READDIR of an upload":      c.ask(readdirPacket, text(writing)),
		"FSETSTAT of a download":    c.ask(fsetstatPacket, truncate),
		"OPEN of a directory":       c.open("dir", flagRead),
		"OPEN to write a directory": c.open("dir", flagWrite|flagCreate|flagTruncate),
		"OPEN with a slash":         c.open("missing/", flagWrite|flagCreate),
		"OPEN of an upload":         c.open("new", flagWrite|flagCreate),
		"OPENDIR of a file":         c.ask(opendirPacket, text("file")),
		"REMOVE of a directory":     c.ask(removePacket, text("dir")),
		"REMOVE of an upload":       c.ask(removePacket, text("new")),
		"READ of no handle":         c.read("99"),
		"CLOSE of no handle":        c.ask(closePacket, text("99")),
	} {
		if got.status != statusFailure && got.status != statusDenied {
			t.Errorf("%s gives %+v", name, got)
		}
	}
	for _, kind := range []packetType{21, extendedPacket} {
		if got := c.ask(kind, text("unknown@example.com")); got.status != statusUnsupported {
			t.Errorf("a request of type %d gives %+v", kind, got)
		}
	}
	wantContent(t, f, "file", "old")
}

func TestDirectories(t *testing.T) {
	f, _ := testFolder(t)
	client, _ := connect(t, f)
	check(t, client.Mkdir("dir"))
	check(t, f.WriteFile("dir/file", []byte("kept")))
	wantError(t, client.RemoveDirectory("dir/file"), "not a directory")
	for name, err := range map[string]error{
		"RMDIR of a full directory": client.RemoveDirectory("dir"),
		"RMDIR of nothing":          client.RemoveDirectory("absent"),
		"MKDIR twice":               client.Mkdir("dir"),
		"MKDIR over a file":         client.Mkdir("dir/file"),
		"MKDIR without a parent":    client.Mkdir("absent/dir"),
		"RENAME into itself":        client.Rename("dir", "dir/inner"),
		"RENAME of nothing":         client.Rename("absent", "other"),
		"RENAME over a directory":   client.PosixRename("dir/file", "dir"),
	} {
		if err == nil {
			t.Errorf("%s passed", name)
		}
	}
	check(t, client.Rename("dir", "moved"))
	if listed, err := client.ReadDir("moved"); err != nil || len(listed) != 1 || listed[0].Name() != "file" || listed[0].Size() != 4 {
		t.Errorf("the directory lists %v (%v)", listed, err)
	}
	if disk, err := client.StatVFS("/"); err != nil || disk.TotalSpace() != 1<<20 || disk.Ffree != 2 {
		t.Errorf("the disk is %+v (%v)", disk, err)
	}
}

func TestTildeIsTheFolder(t *testing.T) {
	f, dir := testFolder(t)
	check(t, os.WriteFile(filepath.Join(dir, "~"), []byte("stored earlier"), 0o600))
	client, _ := connect(t, f)
	for name, want := range map[string]string{
		"": "/", ".": "/", "~": "/", "/~": "/", "~/a/../b": "/b", "..": "/", "~a": "/~a", "/dir/~": "/",
	} {
		if got, err := client.RealPath(name); got != want || err != nil {
			t.Errorf("REALPATH of %q is %q (%v)", name, got, err)
		}
	}
	if info, err := client.Stat("~"); err != nil || !info.IsDir() {
		t.Errorf("~ is %v (%v)", info, err)
	}
	wantError(t, send(client, "~", os.O_CREATE|os.O_TRUNC, "x", 0), "is a directory")
	check(t, client.Mkdir("~/dir"))
	check(t, send(client, "~/dir/a", os.O_CREATE, "new", 0))
	check(t, client.Rename("~/dir/a", "/~/b"))
	check(t, client.Rename("~/~", "earlier"))
	wantContent(t, f, "b", "new")
	wantContent(t, f, "earlier", "stored earlier")
}

func TestAttributes(t *testing.T) {
	f, _ := testFolder(t)
	check(t, f.WriteFile("a", []byte("content")))
	client, _ := connect(t, f)
	then := time.Unix(1_000_000_000, 0)
	check(t, client.Truncate("a", 4))
	check(t, client.Chmod("a", 0o644))
	check(t, client.Chtimes("a", then, then))
	for _, err := range []error{client.Chown("a", 1, 1), client.Chmod("a", 0), client.Chmod("a", 0o4755), client.Chmod("/", 0o500)} {
		if !errors.Is(err, fs.ErrPermission) {
			t.Errorf("got %v, want a refusal", err)
		}
	}
	file, err := client.OpenFile("a", os.O_RDWR)
	check(t, err)
	read, err := io.ReadAll(file)
	check(t, errors.Join(err, file.Close()))
	for _, stat := range []func(string) (fs.FileInfo, error){client.Stat, client.Lstat} {
		if info, err := stat("a"); err != nil || string(read) != "cont" || info.Mode() != 0o644 || !info.ModTime().Equal(then) {
			t.Errorf("after reading %q, the file is %+v (%v)", read, info, err)
		}
	}

	file, err = client.OpenFile("a", os.O_RDWR)
	check(t, err)
	check(t, file.Truncate(6))
	if info, err := file.Stat(); err != nil || info.Size() != 6 {
		t.Errorf("FSTAT gives %+v (%v)", info, err)
	}
	check(t, file.Close())
	wantContent(t, f, "a", "cont\x00\x00")

	_, err = client.ReadLink("a")
	wantError(t, err, "not a link")
	_, linkErr := client.ReadLink("absent")
	_, statErr := client.Stat("absent")
	for _, err := range []error{linkErr, statErr, client.Truncate("absent", 0), client.Chmod("absent", 0o600)} {
		if !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("a missing file gives %v", err)
		}
	}
}

func TestOneWriterNeverUndoesAnother(t *testing.T) {
	f, _ := testFolder(t)
	check(t, f.WriteFile("a", []byte("old")))
	first, _ := connect(t, f)
	second, _ := connect(t, f)
	for name, flags := range map[string]int{"a": os.O_APPEND, "b": os.O_CREATE | os.O_EXCL | os.O_TRUNC} {
		var opened []*sftp.File
		for i, client := range []*sftp.Client{first, second} {
			file, err := client.OpenFile(name, os.O_WRONLY|flags)
			check(t, err)
			_, err = fmt.Fprint(file, i)
			check(t, err)
			opened = append(opened, file)
		}
		check(t, opened[0].Close())
		wantError(t, opened[1].Close(), "something else changed it")
	}
	wantContent(t, f, "a", "old0")
	wantContent(t, f, "b", "0")
}

func TestASlashAfterAFilesNameIsRefused(t *testing.T) {
	const lstat, setstat, mkdir, rmdir, stat, rename packetType = 7, 9, 14, 15, 17, 18
	f, _ := testFolder(t)
	check(t, f.WriteFile("file", []byte("old")))
	c := connectRaw(t, f)
	fields := func(texts ...string) (all []byte) {
		for _, s := range texts {
			all = append(all, text(s)...)
		}
		return all
	}
	for _, name := range []string{"file/", "file/.", "~/file//"} {
		for request, got := range map[string]answer{
			"REMOVE":       c.ask(removePacket, text(name)),
			"STAT":         c.ask(stat, text(name)),
			"LSTAT":        c.ask(lstat, text(name)),
			"SETSTAT":      c.ask(setstat, append(text(name), 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0)),
			"OPEN":         c.open(name, flagWrite|flagTruncate),
			"RENAME from":  c.ask(rename, fields(name, "new")),
			"RENAME to":    c.ask(rename, fields("file", "new/")),
			"posix-rename": c.ask(extendedPacket, fields("posix-rename@openssh.com", name, "new")),
		} {
			if got.status != statusFailure {
				t.Errorf("%s of %s gives %+v", request, name, got)
			}
		}
	}
	if _, info, err := f.find("file"); err != nil || info.Size() != 3 {
		t.Errorf("the file was changed: %v", err)
	}
	for _, got := range []answer{c.ask(mkdir, fields("dir/", "")), c.ask(rename, fields("dir/", "other/")), c.ask(rmdir, text("other/"))} {
		if got.status != statusOK {
			t.Errorf("a directory's slash gives %+v", got)
		}
	}
}

func TestADirectoryThatIsNotEmptySaysSo(t *testing.T) {
	f, _ := testFolder(t)
	check(t, f.mkdir("data"))
	check(t, f.WriteFile("data/a.csv", nil))
	client, explained := connect(t, f)
	wantError(t, client.RemoveDirectory("data"), "not empty")
	if got := explained(); !strings.Contains(got, "not empty") {
		t.Errorf("the user is told %q", got)
	}
}
