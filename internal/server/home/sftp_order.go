package home

import (
	"encoding/binary"
	"fmt"
	"io"
	"strings"
)

// packetType is the type of an SFTP request, as draft-ietf-secsh-filexfer-02 numbers it.
type packetType byte

const (
	initPacket     packetType = 1
	openPacket     packetType = 3
	readPacket     packetType = 5
	writePacket    packetType = 6
	fsetstatPacket packetType = 10
	readdirPacket  packetType = 12
	symlinkPacket  packetType = 20
	extendedPacket packetType = 200
)

const (
	maxPacket = 256 << 10
	// A request has a length, a type and an id, and then most have a path or a handle.
	lengthBytes = 4
	headerBytes = lengthBytes + 1 + 4
)

// orderedStream gives the SFTP library one request at a time, and remembers which. Left to
// itself, the library runs reads and writes in any order, although the draft promises the
// client's, and it takes a READ on a handle that was opened for writing as a write of zeros.
type orderedStream struct {
	in       io.Reader
	out      io.Writer
	answered chan struct{} // holds a token while no request is being served

	request   []byte // the one being served
	unread    []byte
	unwritten int // bytes of its answer
}

func newOrderedStream(in io.Reader, out io.Writer) *orderedStream {
	s := &orderedStream{in: in, out: out, answered: make(chan struct{}, 1)}
	s.answered <- struct{}{}
	return s
}

func (s *orderedStream) Read(p []byte) (int, error) {
	if len(s.unread) == 0 {
		<-s.answered
		if err := s.readRequest(); err != nil {
			s.answered <- struct{}{}
			return 0, err
		}
		s.unread = s.request
	}
	n := copy(p, s.unread)
	s.unread = s.unread[n:]
	return n, nil
}

func (s *orderedStream) readRequest() error {
	header := make([]byte, lengthBytes)
	if _, err := io.ReadFull(s.in, header); err != nil {
		return err
	}
	length := binary.BigEndian.Uint32(header)
	if length < headerBytes-lengthBytes || length > maxPacket {
		return fmt.Errorf("an SFTP request cannot have %d bytes", length)
	}
	s.request = append(append(s.request[:0], header...), make([]byte, length)...)
	if _, err := io.ReadFull(s.in, s.request[lengthBytes:]); err != nil {
		return io.ErrUnexpectedEOF
	}
	if t := s.packetType(); t != initPacket && t != extendedPacket && (t < openPacket || t > symlinkPacket) {
		// The library would hang up. It answers an extension without a name as unsupported.
		s.request = append(s.request[:headerBytes], 0, 0, 0, 0)
		binary.BigEndian.PutUint32(s.request, uint32(len(s.request)-lengthBytes))
		s.request[lengthBytes] = byte(extendedPacket)
	}
	return nil
}

// Write relies on the library to write an answer's length in one piece.
func (s *orderedStream) Write(p []byte) (int, error) {
	if s.unwritten == 0 {
		s.unwritten = lengthBytes + int(binary.BigEndian.Uint32(p))
	}
	n, err := s.out.Write(p)
	s.unwritten -= len(p)
	if s.unwritten == 0 || err != nil {
		s.unwritten = 0
		s.answered <- struct{}{}
	}
	return n, err
}

// Close leaves closing to the stream's owner, who has an exit status to send first.
func (*orderedStream) Close() error { return nil }

func (s *orderedStream) packetType() packetType { return packetType(s.request[lengthBytes]) }

// namesDirectory reports whether one of the request's first paths ends in a slash, or in a
// slash and a dot. The library cleans both away.
func (s *orderedStream) namesDirectory(paths int) bool {
	rest := s.request[headerBytes:]
	next := func() string {
		end := lengthBytes + binary.BigEndian.Uint32(rest) // the library has checked the request's form
		field := string(rest[lengthBytes:end])
		rest = rest[end:]
		return field
	}
	if s.packetType() == extendedPacket {
		next() // the extension's name
	}
	for range paths {
		if name := next(); strings.HasSuffix(name, "/") || strings.HasSuffix(name, "/.") {
			return true
		}
	}
	return false
}
