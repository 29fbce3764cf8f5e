package datasets_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"kernellab/datasets"
)

func TestGroupsStayWithinOneFold(t *testing.T) {
	// More speakers than a column remembers unasked, with 1 to 7 rows each. One in five is ill.
	var lines []string
	for speaker := range 400 {
		for take := range 1 + speaker%7 {
			lines = append(lines, fmt.Sprintf("speaker %d,%v,%v", speaker, scattered(speaker+take), speaker%5 == 0))
		}
	}
	foldOf := func() map[string]int {
		s := read(t, "who,x,class\n"+strings.Join(lines, "\n"), options{Group: "who"})
		equal(t, "features", s.Features, []string{"x"})
		equal(t, "groups", s.MaxFolds(""), 400)
		folds, sizes := map[string]int{}, [2][]int{make([]int, 5), make([]int, 5)}
		for i, fold := range folded(s.Split("", 5, 1)) {
			speaker, _, _ := strings.Cut(lines[i], ",")
			if before, seen := folds[speaker]; seen && before != fold {
				t.Fatalf("%s is in two folds", speaker)
			}
			folds[speaker] = fold
			sizes[s.Y[i]][fold]++
		}
		for _, size := range sizes {
			equal(t, fmt.Sprint("even folds ", size), slices.Max(size)-slices.Min(size) <= 1, true)
		}
		equal(t, "another seed", slices.Equal(folded(s.Split("", 5, 1)), folded(s.Split("", 5, 2))), false)
		equal(t, "kept by Select", s.Select([]int{9, 0}).Groups, []int{s.Groups[9], s.Groups[0]})
		return folds
	}
	want := foldOf()
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(lines), func(a, b int) { lines[a], lines[b] = lines[b], lines[a] })
	equal(t, "after shuffling", foldOf(), want)
}

func TestFewGroups(t *testing.T) {
	const text = "site,x,class\n7,1,a\n7,2,b\n8,3,a\n,4,b\n9,5,b\n"
	s := read(t, text, options{Group: "site", Missing: datasets.MissingFill})
	equal(t, "a row without a group is one by itself", s.Groups, []int{0, 0, 1, 3, 2})
	equal(t, "a fold for each group", slices.Compact(slices.Sorted(slices.Values(folded(s.Split("", 3, 1))))), []int{0, 1, 2})
	equal(t, "LIBSVM", read(t, "1 1:5 2:1\n2 1:3 2:2\n1 1:5 2:3\n", options{Group: "x1"}).Groups, []int{1, 0, 1})

	_, err := datasets.Read(strings.NewReader(text), options{Group: "class", Label: "class"})
	refused(t, err, "both", "--group")
	_, err = datasets.Read(strings.NewReader("site,x,class\n7,1,a\n7,2,b\n"), options{Group: "site"})
	refused(t, err, "two groups")
}
