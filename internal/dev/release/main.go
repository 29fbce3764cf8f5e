// Command release builds static archives of kernellab for every platform, with their checksums.
// Run it from the root of the repository.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
)

func main() {
	version := flag.String("version", "", "the release's version, such as v1.0.0")
	out := flag.String("out", "dist", "the folder for the archives")
	flag.Parse()
	if err := release(*version, *out); err != nil {
		log.Fatal(err)
	}
}

func release(version, out string) error {
	if !regexp.MustCompile(`^[\w.+-]+$`).MatchString(version) {
		return errors.New("give a version such as v1.0.0 with -version")
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, system := range []string{"linux", "darwin", "windows"} {
		for _, arch := range []string{"amd64", "arm64"} {
			name, data, err := archive(version, system, arch)
			if err != nil {
				return fmt.Errorf("%s/%s: %w", system, arch, err)
			}
			if err := os.WriteFile(filepath.Join(out, name), data, 0o644); err != nil {
				return err
			}
			fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(data), name)
			fmt.Println(name)
		}
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), sums.Bytes(), 0o644)
}

func archive(version, system, arch string) (name string, data []byte, err error) {
	stage, err := os.MkdirTemp("", "kernellab-release")
	if err != nil {
		return "", nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(stage)) }()
	name = fmt.Sprintf("kernellab_%s_%s_%s", version, system, arch)
	folder := filepath.Join(stage, name)
	if err := os.CopyFS(filepath.Join(folder, "docs"), os.DirFS("docs")); err != nil {
		return "", nil, err
	}
	for _, file := range []string{"README.md", "LICENSE"} {
		text, err := os.ReadFile(file)
		if err := errors.Join(err, os.WriteFile(filepath.Join(folder, file), text, 0o644)); err != nil {
			return "", nil, err
		}
	}
	build := exec.Command("go", "build", "-trimpath", "-ldflags", "-s -w -X kernellab/internal/cli.version="+version, "-o", folder, ".")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch), os.Stderr
	if err := build.Run(); err != nil {
		return "", nil, err
	}
	return pack(name, system, os.DirFS(stage))
}

func pack(name, system string, files fs.FS) (string, []byte, error) {
	var packed bytes.Buffer
	if system == "windows" {
		w := zip.NewWriter(&packed)
		err := errors.Join(w.AddFS(files), w.Close())
		return name + ".zip", packed.Bytes(), err
	}
	compressed := gzip.NewWriter(&packed)
	w := tar.NewWriter(compressed)
	err := errors.Join(w.AddFS(files), w.Close(), compressed.Close())
	return name + ".tar.gz", packed.Bytes(), err
}
