package lesson

import (
	"strings"
	"testing"
	"time"

	"kernellab/internal/analysis"
	"kernellab/internal/base/files"
)

const gradedSamplePath = "../../testdata/lessons/v3.lesson"

func TestVersionThreeOpens(t *testing.T) {
	course, w := must(Load(files.Local{}, gradedSamplePath))(t), analysis.NewWorkspace()
	l := course.Lessons[0]
	if !l.Graded || !l.Varies || FormatDate(l.Opens) != "2027-01-01 08:00 CET" || !l.Due.Equal(time.Date(2027, 2, 1, 22, 59, 0, 0, time.UTC)) {
		t.Errorf("the lesson is %+v", l)
	}
	if problems, same := course.Verify(t.Context(), w, nil), l.Unvaried(t.Context(), w); problems != nil || same != nil {
		t.Errorf("the problems are %v, and the steps that do not vary %v", problems, same)
	}
	if page := readSample(t, "../../docs/teaching.md"); !strings.Contains(page, readSample(t, gradedSamplePath)) {
		t.Error("the homework in docs/teaching.md is not the sample")
	}
}

func TestMistakesOfVersionThree(t *testing.T) {
	for _, tc := range []struct{ old, broken, want string }{
		{"@format 3", "@format 2", "4: @graded needs a later format"},
		{"@graded", "@graded yes", "4: @graded stands alone"},
		{"@graded", "@due 2027-03-01 10:00", "6: a lesson has one @due"},
		{"02-01 23:59", "02-30 23:59", "6: there is no such day"},
		{"2027-02-01 23:59", "01/02/2027 23:59", "6: write a date like"},
		{"2027-02-01", "2026-02-01", "6: the lesson must open before"},
		{"08:00 Europe/Paris", "08:00 Paris", `5: "Paris" is no time zone`},
		{"@vary seed", "@vary noise", `7: write "@vary seed"`},
		{"@points 3", "@tries 2", "27: @tries belongs in a choice or number step"},
		{"@points 3", "@graded", "27: @graded belongs under a lesson's heading"},
		{"@answer {support}", "@answer 3\n@tries 0", "13: @tries takes a whole number"},
	} {
		_, err := loadText(strings.Replace(readSample(t, gradedSamplePath), tc.old, tc.broken, 1))
		if err == nil || !strings.HasPrefix(err.Error(), "mine.lesson:"+tc.want) {
			t.Errorf("with %q: %v, want %s", tc.broken, err, tc.want)
		}
	}
}

func TestDatesKeepTheirZones(t *testing.T) {
	for text, want := range map[string]string{
		"2027-02-01 23:59":                 "2027-02-01 23:59 UTC",
		"2027-02-01T9:05:30Z":              "2027-02-01 09:05 UTC",
		"2027-07-01  23:59 Europe/Paris":   "2027-07-01 23:59 CEST",
		"2027-02-01 23:59 Asia/Dubai":      "2027-02-01 23:59 UTC+04:00",
		"2027-02-01 23:59 -0330":           "2027-02-01 23:59 UTC-03:30",
		"2027-02-01 23:59 UTC+01:00":       "2027-02-01 23:59 UTC+01:00",
		"2027-02-01 23:59 America/Chicago": "2027-02-01 23:59 CST",
	} {
		date := must(ParseDate(text, time.UTC))(t)
		if got := FormatDate(date); got != want {
			t.Errorf("%s is %s, want %s", text, got, want)
		}
	}
}

func TestEachStudentHasASeedForTheWholeLesson(t *testing.T) {
	course := must(Load(files.Local{}, gradedSamplePath))(t)
	// Stored answers were given for these seeds, so they must never change.
	for name, want := range map[string]uint64{"": 1, "student1": 153691, "student2": 453768} {
		steps := course.For(name).Lessons[0].Steps
		if first, solved := steps[0].Experiment.Seed, steps[2].Solution.Experiment.Seed; first != want || solved != want {
			t.Errorf("%q has the seeds %d and %d, want %d", name, first, solved, want)
		}
	}
}

func TestTheCheckTriesOtherSeeds(t *testing.T) {
	w, text := analysis.NewWorkspace(), readSample(t, gradedSamplePath)
	fit := must(loadText(text))(t).Lessons[0].Steps[2]
	support := must(must(parsePlaceholder(place{}, "{support}"))(t).read(t.Context(), w, fit.Solution))(t).text
	text = strings.NewReplacer("{held_out} >= 95%", "{support} = "+support, "@answer {support}", "@answer {n}").Replace(text)
	course := must(loadText(text))(t)
	if problems := course.Verify(t.Context(), w, nil); len(problems) != 1 || !strings.Contains(problems[0].Message, "who gets --seed") {
		t.Errorf("the problems are %v", problems)
	}
	if same := course.Lessons[0].Unvaried(t.Context(), w); len(same) != 1 {
		t.Errorf("the steps that do not vary are %v", same)
	}
}
