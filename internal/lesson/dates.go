package lesson

import (
	"fmt"
	"regexp"
	"strings"
	"time"
	_ "time/tzdata" // a small server may have no zone files
)

var (
	writtenDate = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)[ T](\d\d?:\d\d)(:\d\d)? ?(\S*)$`)
	zoneOffset  = regexp.MustCompile(`^(?:UTC|GMT)?([-+]\d\d):?(\d\d)?$`)
)

// ParseDate reads the like of "2027-02-01 23:59", which is in the usual zone unless one follows.
func ParseDate(text string, usual *time.Location) (time.Time, error) {
	m := writtenDate.FindStringSubmatch(strings.Join(strings.Fields(text), " "))
	if m == nil {
		return time.Time{}, fmt.Errorf(`write a date like "2027-02-01 23:59" or "2027-02-01 23:59 Europe/Paris", not %.60q`, text)
	}
	zone, err := parseZone(m[4], usual)
	if err != nil {
		return time.Time{}, fmt.Errorf("%.40q is no time zone: give one like Europe/Paris, UTC or +01:00", m[4])
	}
	date, err := time.ParseInLocation(time.DateTime, m[1]+" "+m[2]+(m[3] + ":00")[:3], zone)
	if err != nil {
		return time.Time{}, fmt.Errorf("there is no such day or time as %s %s", m[1], m[2]+m[3])
	}
	return date, nil
}

func parseZone(name string, usual *time.Location) (*time.Location, error) {
	switch m := zoneOffset.FindStringSubmatch(name); {
	case name == "":
		return usual, nil
	case name == "Z":
		return time.UTC, nil
	case m != nil:
		offset := m[1] + ":" + (m[2] + "00")[:2]
		at, err := time.Parse("-07:00", offset)
		_, seconds := at.Zone()
		return time.FixedZone("UTC"+offset, seconds), err
	}
	return time.LoadLocation(name)
}

// FormatDate always gives the zone, since a student may sit in another than the server.
func FormatDate(t time.Time) string {
	if name, _ := t.Zone(); name == "" || name[0] == '+' || name[0] == '-' {
		return t.Format("2006-01-02 15:04 UTC-07:00")
	}
	return t.Format("2006-01-02 15:04 MST")
}
