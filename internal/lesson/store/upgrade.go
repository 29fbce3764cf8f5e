package store

import "encoding/json"

// upgrade adds the answers of a file of version 1 or 2, which kept only a step's latest, and a count of the others.
func (s *State) upgrade(data []byte) error {
	var old struct {
		Progress ByStep[struct {
			Tries, Wrong   int
			Answer, Choice string
		}]
	}
	if err := json.Unmarshal(data, &old); err != nil {
		return err
	}
	for lesson, steps := range old.Progress {
		for step, was := range steps {
			if was.Tries <= 0 {
				continue
			}
			s.Progress.Edit(lesson, step, func(r *Record) {
				right := was.Wrong < was.Tries // no try was counted after a right one
				r.Answers = []Answer{{Text: was.Answer, Choice: was.Choice, Right: right, Seen: true, Skipped: was.Tries - 1, Old: true, Time: r.Time}}
			})
		}
	}
	return nil
}
