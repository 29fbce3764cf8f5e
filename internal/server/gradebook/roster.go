package gradebook

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"kernellab/internal/base/plain"
	"kernellab/internal/lesson"
	"kernellab/internal/lesson/marks"
)

// identityColumn matches what Canvas and Moodle call the columns that name a student.
var identityColumn = regexp.MustCompile(`^((sis|integration) .*id|id number|id|user ?(name|id)|login( id)?|` +
	`e-?mail( address)?|student (id|number))$`)

// rosterID is Canvas's own number for a student, which could by chance be another's student number.
const rosterID = "id"

// WriteRoster writes a teacher's export with a column of points for each lesson, and returns whom and what to look into.
func (b Book) WriteRoster(w io.Writer, u Upload, now time.Time) (warnings []string, err error) {
	t, err := readRoster(u)
	if err != nil {
		return nil, err
	}
	owners, matched, err := b.match(t)
	if err != nil {
		return nil, err
	}
	// Canvas has this row before the students, and may have rows with no name before that.
	possible := slices.IndexFunc(t.rows, func(r row) bool {
		return slices.ContainsFunc(r.cells, func(cell string) bool { return folded(cell) == "points possible" })
	})
	for i, r := range t.rows {
		if nobody := i == possible || i < possible && r.cells[0] == ""; owners[i] < 0 && !nobody {
			who := strings.Join(slices.Compact([]string{r.cells[0], cmp.Or(r.cells[matched], r.cells[0])}), ", ")
			warnings = append(warnings, fmt.Sprintf("only in the roster, on line %d: %s", r.line, who))
		}
	}
	for i, work := range b.Class {
		if !slices.Contains(owners, i) {
			warnings = append(warnings, "only in the class: "+work.Name)
		}
	}
	for _, l := range b.Course.Lessons {
		most := marks.Student{}.Total(l).Possible
		if most == 0 || now.Before(l.Opens) { // an upload would give real zeros
			continue
		}
		at := t.addColumn(pointsColumn(l))
		if possible >= 0 {
			t.rows[possible].cells[at] = t.number(most)
		}
		for i, owner := range owners {
			if owner >= 0 && b.Class[owner].Err == nil {
				t.rows[i].cells[at] = t.number(b.Class[owner].Total(l).Points)
			}
		}
		warnings = append(warnings, b.unfinished(l, now)...)
	}
	return warnings, t.write(w)
}

// readRoster looks for a header that it knows, and else takes the first row of several cells, or the very first.
func readRoster(u Upload) (table, error) {
	t, err := u.read(
		func(t table) bool { return len(t.identityColumns()) > 0 },
		func(t table) bool { return len(t.header) > 1 && t.header[1] != "" },
		func(table) bool { return true })
	err = cmp.Or(err, checkEncoding(t.header...))
	for _, r := range t.rows {
		if bad := checkEncoding(r.cells...); err == nil && bad != nil {
			err = fmt.Errorf("line %d: %w", r.line, bad)
		}
	}
	return t, err
}

func (t table) identityColumns() (columns []int) {
	for i, cell := range t.header {
		if identityColumn.MatchString(folded(cell)) {
			columns = append(columns, i)
		}
	}
	return columns
}

// pairing is, for each row of a roster, a student's place in the class or −1.
type pairing struct {
	column int
	owners []int
	found  int
}

// match pairs rows with students, by the column that names most of them. It also returns that column.
func (b Book) match(t table) (owners []int, column int, err error) {
	columns, students := t.identityColumns(), b.names()
	// A Moodle in another language has other headers. A chance match is then likelier, so only the best column counts.
	unnamed := !slices.ContainsFunc(columns, func(at int) bool { return at != t.column(rosterID) })
	if unnamed {
		columns = nil
		for at := range t.header {
			columns = append(columns, at)
		}
	}
	var pairings []pairing
	for _, at := range columns {
		pairings = append(pairings, pair(t.rows, at, students))
	}
	doubtful := func(p pairing) int { return marks.Count(p.column == t.column(rosterID)) }
	slices.SortStableFunc(pairings, func(a, b pairing) int { return cmp.Or(b.found-a.found, doubtful(a)-doubtful(b)) })
	best := pairings[0]
	if best.found == 0 && unnamed && len(b.Class) > 0 {
		return nil, 0, errors.New("no column holds the students' names as class report gives them: add one, headed Username")
	}
	for _, other := range pairings[1:] {
		if other.found == best.found && unnamed && !slices.Equal(other.owners, best.owners) {
			first, second := t.header[best.column], t.header[other.column]
			return nil, 0, fmt.Errorf("the columns %q and %q name the students differently: head the right one Username", first, second)
		}
		for i, owner := range other.owners {
			if !unnamed && doubtful(other) == 0 && best.owners[i] < 0 && !slices.Contains(best.owners, owner) {
				best.owners[i] = owner
			}
		}
	}
	return best.owners, best.column, nil
}

// pair reads one column. A student may have joined under the part of an address before its @.
// Two different cells that both seem to name a student name nobody, unless one of them is exact.
func pair(people []row, column int, students names) pairing {
	p := pairing{column: column}
	spellings := map[int]map[string]bool{}
	for _, r := range people {
		cell := folded(r.cells[column])
		owner := students.find(cell)
		if user, _, isAddress := strings.Cut(cell, "@"); owner < 0 && isAddress {
			owner = students.find(user)
		}
		if spellings[owner] == nil {
			spellings[owner] = map[string]bool{}
		}
		p.owners, spellings[owner][cell] = append(p.owners, owner), true
	}
	found := map[int]bool{-1: true}
	for i, r := range people {
		if len(spellings[p.owners[i]]) > 1 && students.exact[folded(r.cells[column])] == nil {
			p.owners[i] = -1
		}
		found[p.owners[i]] = true
	}
	p.found = len(found) - 1
	return p
}

// unfinished says why a lesson's points are not fit to upload yet.
func (b Book) unfinished(l *lesson.Lesson, now time.Time) (warnings []string) {
	unread, sealed := 0, 0
	for _, work := range b.Class {
		unread += marks.Count(work.Total(l).Unread > 0)
		sealed += marks.Count(marks.View{Student: work.Student, Now: now}.Sealed(l))
	}
	if unread > 0 {
		warnings = append(warnings, fmt.Sprintf("%s written answers in %s without points: see class marks %[2]s", studentsHave(unread), l.ID))
	}
	if sealed > 0 {
		warnings = append(warnings, fmt.Sprintf("%s time left for %s, and its points would tell them what is wrong", studentsHave(sealed), l.ID))
	}
	return warnings
}

// addColumn finds the column that an earlier upload has made, to whose title Canvas and Moodle add a bracket, or adds one.
func (t *table) addColumn(title string) int {
	at := slices.IndexFunc(t.header, func(cell string) bool { return strings.HasPrefix(folded(cell)+" (", title+" (") })
	if at >= 0 {
		return at
	}
	t.header = append(t.header, title)
	for i := range t.rows {
		t.rows[i].cells = append(t.rows[i].cells, "")
	}
	return len(t.header) - 1
}

// number has a decimal comma where semicolons stand between the cells, since that is why they do.
func (t table) number(points float64) string {
	if t.comma == ';' {
		return strings.Replace(marks.Points(points), ".", ",", 1)
	}
	return marks.Points(points)
}

func (t table) write(w io.Writer) error {
	if t.marked {
		if _, err := io.WriteString(w, "\uFEFF"); err != nil {
			return err
		}
	}
	out := plain.NewSheet(w, t.comma)
	for _, cells := range append(t.above, t.header) {
		out.Row(cells...)
	}
	for _, r := range t.rows {
		out.Row(r.cells...)
	}
	return out.Flush()
}
