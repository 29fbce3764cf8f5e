package gradebook

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"kernellab/internal/base/files"
	"kernellab/internal/lesson"
	"kernellab/internal/lesson/marks"
	"kernellab/internal/lesson/store"
	"kernellab/internal/server/state"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

// sampleBook has student1, with the samples of the latest formats, and 007, who has done nothing.
func sampleBook(t *testing.T) Book {
	dir, err := state.Create(t.TempDir())
	check(t, err)
	check(t, os.CopyFS(dir.Student("student1").Work(), os.DirFS("../../../testdata/state/v3")))
	check(t, os.CopyFS(string(dir.Student("student1")), os.DirFS("../../../testdata/entries/v1")))
	check(t, os.Mkdir(string(dir.Student("007")), 0o700))
	var b Book
	b.Course, err = lesson.Load(files.Local{}, "../../../testdata/lessons/v3.lesson")
	check(t, err)
	b.Class, err = dir.Work()
	check(t, err)
	return b
}

func TestTheReports(t *testing.T) {
	b := sampleBook(t)
	b.Class = append(b.Class[1:], state.Work{Student: marks.Student{Name: "student2"}, Err: errors.New("=damaged")})
	b.Class[0].State.Progress.Edit("week1", "why", func(r *store.Record) { r.Draft = "Not sent" })
	var whole, byStep, sheet strings.Builder
	check(t, errors.Join(b.Write(&whole), b.WriteByStep(&byStep), b.WriteSheet(&sheet, b.Course.Lessons[0], false)))
	wantText(t, whole.String(), "name,last_saved,lesson,step,steps_done,steps,questions_right,right_first_time,questions,"+
		`wrong_answers,hints,week1_steps_done,note,tasks_solved,tasks,points,points_possible,written_points_unread,week1_points
student1,2027-01-10T10:06:00Z,week1,why,4,5,2,2,2,0,1,4,,1,1,5.5,10,0,5.5
student2,,,,,,,,,,,,'=damaged,,,,,,
`)
	wantText(t, byStep.String(), "name,lesson,step,kind,done,points,points_possible,written_points_unread,tries,wrong_answers,"+
		`right_first_time,hints,answer,choice,solution,after_offer,time,seconds,note,feedback,all_answers
student1,week1,count,number,1,1,1,0,1,0,1,0,119,,,,,,,,119
student1,week1,shape,choice,1,1,1,0,2,0,1,1,2,One class surrounds the other,,,2027-01-10T10:02:00Z,60,,Good.,`+
		`There are too few points | One class surrounds the other
student1,week1,fit,task,1,0,3,0,0,0,,0,,,kernellab --data rings --pane boundary,1,,,,,
student1,week1,why,written,1,3.5,5,0,3,0,,0,It bends. So it fits.,,,,,,,Say which features.,It bends. So it fits.
student1,week1,end,recall,0,0,0,0,0,0,,0,,,,,,,,,
student2,,,,,,,,,,,,,,,,,,'=damaged,,
`)
	wantText(t, sheet.String(), `name,lesson,step,answer,version,earned,points_possible,points,feedback,unsaved_draft
student1,week1,shape,One class surrounds the other,2,1,1,,Good.,
student1,week1,why,"It bends.
So it fits.",3,,5,3.5,Say which features.,Not sent
`)
	b.Class[0].Entries.Steps.Edit("week1", "why", func(e *marks.Entry) { e.Version = 2 })
	for _, want := range []string{"student2 has no marks", "course (circles.bend)", "computed (week1.count)", "marked (week1.why)"} {
		if got := strings.Join(b.Warnings(), "\n"); !strings.Contains(got, want) {
			t.Errorf("the warnings lack %q:\n%s", want, got)
		}
	}
}

func imported(b Book, text, encoding string) string {
	changes, err := b.ReadSheet(Upload{strings.NewReader(text), encoding}, "")
	if err != nil {
		return err.Error()
	}
	var all []string
	for _, c := range changes {
		points := "-"
		if c.Entry.Points != nil {
			points = marks.Points(*c.Entry.Points)
		}
		all = append(all, fmt.Sprintf("%s %s %s %q", c.Student, c.Step, points, c.Entry.Feedback))
	}
	return strings.Join(all, "; ")
}

func TestMarksAreReadAsSpreadsheetsSaveThem(t *testing.T) {
	const clean = "name,lesson,step,points,feedback\n007,week1,why,2.5,\"'- Très bien,\nbut\"\nstudent1,week1,fit,3,\nstudent1,week1,why,,\n"
	const want = `007 why 2.5 "- Très bien,\nbut"; student1 fit 3 ""`
	b := sampleBook(t)
	tabbed := strings.NewReplacer("bien,", "bien,", ",", "\t").Replace(clean)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(tabbed)
	check(t, err)
	for _, text := range []string{
		clean, wide, "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"),
		"Week 1,,,,\n\n" + strings.Replace(clean, "007", "7", 1) + ",,,,\n" + clean,
		"sep=;\n Points ;Step;Lesson;NAME;Feedback\n2,5;why;week1;007;\"- Très bien,\nbut\"\n3;fit;week1;Student1\n",
	} {
		wantText(t, imported(b, text, ""), want)
	}
	western := strings.Replace(clean, "è", "\xe8", 1)
	wantText(t, imported(b, western, "windows-1252"), want)
	wantText(t, imported(b, "name,lesson,step,points\nstudent1,week1,why,None\n", ""), `student1 why - ""`)
	for text, want := range map[string]string{
		western:                                     "line 2: it is not UTF-8",
		strings.Replace(clean, "2.5", "25", 1):      "line 2: 25 points are more than the 5",
		strings.Replace(clean, "2.5", "-1", 1):      "line 2: the points must be a number",
		strings.Replace(clean, "2.5", "NaN", 1):     "line 2: the points must be a number",
		strings.Replace(clean, ",3,", ",2,5,", 1):   "line 4 has 6 cells",
		strings.Replace(clean, "007", "008", 1):     `line 2: no student named "008"`,
		strings.Replace(clean, "fit", "fat", 1):     `line 4: the course has no step "fat"`,
		strings.Replace(clean, "but\"", "but", 1):   "quote",
		clean + "student1,week1,fit,2,\n":           "line 6: line 4 marks the same step",
		strings.Replace(clean, "points", "mark", 1): "no header with the columns",
		"PK\x03\x04": "it is a workbook",
	} {
		if got := imported(b, text, ""); !strings.Contains(got, want) {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}

func TestTheRosterComesBackWithPoints(t *testing.T) {
	for _, tc := range []struct{ name, roster, want, warnings string }{
		{
			"Canvas",
			"Student,ID,SIS User ID,SIS Login ID,Quiz (12)\n,,,,Manual Posting\n    Points Possible,,,,10.00\n" +
				"\"One, Student\",7,31,Student1,9\n\"Two, Student\",8,007,other,\n\"Student, Test\",9,,abc,\n",
			"Student,ID,SIS User ID,SIS Login ID,Quiz (12),week1_points\n,,,,Manual Posting,\n\"    Points Possible\",,,,10.00,10\n" +
				"\"One, Student\",7,31,Student1,9,5.5\n\"Two, Student\",8,007,other,,0\n\"Student, Test\",9,,abc,,\n",
			"only in the roster, on line 6: Student, Test",
		},
		{
			"Canvas, after an upload",
			"Student,ID,SIS Login ID,week1_points (55)\nOne,1,student1,2\nThree,3,student3,4\n",
			"Student,ID,SIS Login ID,week1_points (55)\nOne,1,student1,5.5\nThree,3,student3,4\n",
			"only in the roster, on line 3: Three, student3|only in the class: 007",
		},
		{
			"Canvas, sorted in a spreadsheet",
			"SIS Login ID,Student\nstudent1,One\n,Points Possible\n007,Two\n",
			"SIS Login ID,Student,week1_points\nstudent1,One,5.5\n,Points Possible,10\n007,Two,0\n", "",
		},
		{
			"Moodle, where a first name is no login",
			"First name,ID number,Email address,Quiz\nstudent1,7,x@example.edu,-\n=Other,,student1@example.edu,3\n",
			"First name,ID number,Email address,Quiz,week1_points\nstudent1,7,x@example.edu,-,0\n'=Other,,student1@example.edu,3,5.5\n", "",
		},
		{
			"Moodle in German, with an address that is ambiguous",
			"\uFEFFVorname;E-Mail-Adresse\r\nEins;student1@example.edu\r\nA;007@a.example\r\nB;007@b.example\r\n",
			"\uFEFFVorname;E-Mail-Adresse;week1_points\nEins;student1@example.edu;5,5\nA;007@a.example;\nB;007@b.example;\n",
			"only in the roster, on line 3: A, 007@a.example|only in the roster, on line 4: B, 007@b.example|only in the class: 007",
		},
	} {
		t.Run(tc.name, func(t *testing.T) {
			var got strings.Builder
			b := sampleBook(t)
			warnings, err := b.WriteRoster(&got, Upload{Reader: strings.NewReader(tc.roster)}, b.Course.Lessons[0].Due.AddDate(1, 0, 0))
			check(t, err)
			wantText(t, got.String(), tc.want)
			wantText(t, strings.Join(warnings, "|"), tc.warnings)
		})
	}
	for roster, want := range map[string]string{
		"a,b\n1,2\n": "no column holds", "a,b\nstudent1,x\ny,student1\n": "differently", "": "no header",
	} {
		_, err := sampleBook(t).WriteRoster(new(strings.Builder), Upload{Reader: strings.NewReader(roster)}, time.Time{})
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q gives %v, want %s", roster, err, want)
		}
	}
}
