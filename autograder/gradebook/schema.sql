-- Times are ISO 8601. One with no offset from UTC is by the course's clock.
-- A share is a fraction of a question's points, so it stays right when the points change.

-- One row: the unit, and the course that it was last graded under.
CREATE TABLE unit (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    name TEXT NOT NULL DEFAULT '',
    title TEXT NOT NULL DEFAULT '',
    course TEXT NOT NULL DEFAULT '',
    seed_digest TEXT NOT NULL DEFAULT '',
    fingerprint TEXT NOT NULL DEFAULT '',  -- of the tests
    timezone TEXT NOT NULL DEFAULT '',
    slip_days INTEGER NOT NULL DEFAULT 0,
    revision INTEGER NOT NULL DEFAULT 0  -- rises with each change, and names a backup
);
INSERT INTO unit (id) VALUES (1);

-- Each set of points that the unit has had. The last one is the present one.
CREATE TABLE weightings (
    id INTEGER PRIMARY KEY,
    extra_credit INTEGER NOT NULL,
    replaced_by TEXT NOT NULL DEFAULT '',  -- the fingerprint of the tests that ended it
    kept INTEGER NOT NULL DEFAULT 0  -- by --never-lower
);

CREATE TABLE questions (
    weighting INTEGER NOT NULL REFERENCES weightings,
    name TEXT NOT NULL,
    is_written INTEGER NOT NULL,
    number TEXT NOT NULL,
    title TEXT NOT NULL,
    points REAL NOT NULL,
    optional INTEGER NOT NULL,
    prompt TEXT NOT NULL,
    solution TEXT NOT NULL,  -- the reference code, or the model answer
    rubric TEXT NOT NULL,  -- JSON: the unit's own, from which `rubric_items` start
    mistakes TEXT NOT NULL,  -- JSON: the feedback on each known mistake, by its name
    shows_truth INTEGER NOT NULL DEFAULT 0,  -- its marker sees the student's data set
    PRIMARY KEY (weighting, name)
);

-- The course's late policy, and what staff set for this class. NULL leaves the course's value.
CREATE TABLE late_policies (
    source TEXT PRIMARY KEY CHECK (source IN ('course', 'class')),
    due TEXT,
    grace_minutes REAL,
    percent_per_day REAL,
    max_days INTEGER
);
INSERT INTO late_policies (source) VALUES ('course'), ('class');

CREATE TABLE students (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- never used twice, since gradebook.csv names it
    name TEXT NOT NULL DEFAULT '',
    student_id TEXT NOT NULL DEFAULT '',
    email TEXT NOT NULL DEFAULT '',
    typed_name TEXT NOT NULL DEFAULT '',  -- these three correct the three above
    typed_student_id TEXT NOT NULL DEFAULT '',
    typed_email TEXT NOT NULL DEFAULT '',
    section TEXT NOT NULL DEFAULT '',
    extra_days REAL NOT NULL DEFAULT 0,  -- standing, from a roster
    group_name TEXT NOT NULL DEFAULT '',
    group_may_be_section INTEGER NOT NULL DEFAULT 0,  -- as Moodle's groups may
    may_stand_for_group INTEGER NOT NULL DEFAULT 0,  -- their Canvas id came with another name
    on_roster INTEGER NOT NULL DEFAULT 0,
    on_course_roster INTEGER NOT NULL DEFAULT 0,
    dropped INTEGER NOT NULL DEFAULT 0,
    excused INTEGER NOT NULL DEFAULT 0,  -- from any late penalty
    chosen_attempt INTEGER REFERENCES attempts,
    handed_in INTEGER,  -- what a sheet said, if any did
    awaited_time TEXT  -- of a hand-in that a sheet shows, and that is later than every attempt
);

CREATE TABLE student_ids (
    student INTEGER NOT NULL REFERENCES students ON DELETE CASCADE,
    kind TEXT NOT NULL,
    value TEXT NOT NULL,
    from_roster INTEGER NOT NULL,
    PRIMARY KEY (student, kind, value)
) WITHOUT ROWID;

-- Each person as a download or a roster gave them, so that they are matched only once.
CREATE TABLE known_people (
    person TEXT PRIMARY KEY,
    student INTEGER NOT NULL REFERENCES students ON DELETE CASCADE,
    from_roster INTEGER NOT NULL
) WITHOUT ROWID;

-- Two rows that may be one student. Both are held.
CREATE TABLE possible_matches (
    student INTEGER NOT NULL REFERENCES students ON DELETE CASCADE,
    other INTEGER NOT NULL REFERENCES students ON DELETE CASCADE,
    PRIMARY KEY (student, other)
);

-- One upload. Its files lie in kept-uploads/.
CREATE TABLE attempts (
    id INTEGER PRIMARY KEY,
    seen INTEGER NOT NULL,  -- its place in the order in which we saw them
    key TEXT NOT NULL,  -- the folder of its results.json
    name TEXT NOT NULL DEFAULT '',  -- under which it came: a student's or a group's
    label TEXT NOT NULL DEFAULT '',
    digest TEXT NOT NULL DEFAULT '',  -- empty if the LMS lists it and gave no files
    layout TEXT NOT NULL DEFAULT '',
    lists_everyone INTEGER NOT NULL DEFAULT 0,  -- whether the download names all of a group
    serial INTEGER,  -- its place in the LMS's own order
    submitted TEXT,
    time_is_from_roster INTEGER NOT NULL DEFAULT 0,
    seconds_late REAL,  -- as a download or a roster states it,
    late_after TEXT,  -- and the class's due time when it did
    tagged_late INTEGER,  -- where the LMS says only whether it was late
    lms_score REAL,
    lms_status TEXT NOT NULL DEFAULT '',
    feedback_path TEXT NOT NULL DEFAULT '',  -- where the LMS wants its page in a zip
    awaits_regrade INTEGER NOT NULL DEFAULT 0,  -- a run that changed the tests has not reached it
    status TEXT NOT NULL DEFAULT 'grader_error',  -- this and the rest repeat its result
    tests TEXT NOT NULL DEFAULT '',
    untouched INTEGER NOT NULL DEFAULT 0,
    problem TEXT NOT NULL DEFAULT '',  -- why it was refused, or how the grader failed
    notes TEXT NOT NULL DEFAULT '[]'  -- JSON
);

CREATE TABLE attempt_students (
    student INTEGER NOT NULL REFERENCES students ON DELETE CASCADE,
    attempt INTEGER NOT NULL REFERENCES attempts,
    through_group TEXT NOT NULL DEFAULT '',  -- empty if the download named the student
    typed_submitted TEXT,  -- staff typed this time,
    typed_seconds_late REAL,  -- or this lateness,
    typed_late_after TEXT,  -- while this was the class's due time
    PRIMARY KEY (student, attempt)
) WITHOUT ROWID;
CREATE INDEX students_of_attempt ON attempt_students (attempt);

CREATE TABLE results (attempt INTEGER PRIMARY KEY REFERENCES attempts, json TEXT NOT NULL);

-- Parts of each result, as JSON lists. They stand apart so that a page need not read it whole.
CREATE TABLE writings (
    attempt INTEGER PRIMARY KEY REFERENCES attempts,
    other_text TEXT NOT NULL,
    guesses TEXT NOT NULL
);

-- The data set of each result that has an investigation. runner.result.OwnDataset has the columns.
CREATE TABLE datasets (
    attempt INTEGER PRIMARY KEY REFERENCES attempts,
    student_id TEXT NOT NULL,
    plain_id TEXT NOT NULL,  -- without case and spaces
    code TEXT NOT NULL,
    findings TEXT NOT NULL,
    has_code INTEGER NOT NULL,
    planted TEXT NOT NULL
);
CREATE INDEX datasets_by_id ON datasets (plain_id);

-- Whose result each KEY/results.json shows.
CREATE TABLE result_files (key TEXT PRIMARY KEY, attempt INTEGER NOT NULL REFERENCES attempts);

CREATE TABLE scores (
    attempt INTEGER NOT NULL REFERENCES attempts,
    question TEXT NOT NULL,
    code TEXT NOT NULL,  -- a digest of the answer's code
    state TEXT NOT NULL,
    share REAL NOT NULL,
    earlier_share REAL,  -- before the last regrade that moved it
    moved_by TEXT,  -- the fingerprint of that regrade's tests
    kept INTEGER NOT NULL DEFAULT 0,  -- whether --never-lower lets the earlier share stand
    PRIMARY KEY (attempt, question)
) WITHOUT ROWID;

-- Partial credit and a comment. They count in each of the student's attempts that has this code.
CREATE TABLE credits (
    attempt INTEGER NOT NULL REFERENCES attempts,
    question TEXT NOT NULL,
    code TEXT NOT NULL,
    source TEXT NOT NULL DEFAULT '',  -- where on the class site it was given
    share REAL,
    comment TEXT NOT NULL,
    who TEXT NOT NULL,
    PRIMARY KEY (attempt, question, code, source)
);

-- One content of a written answer. A student's attempts that have the same content share a row.
CREATE TABLE answers (id INTEGER PRIMARY KEY, question TEXT NOT NULL, digest TEXT NOT NULL);

CREATE TABLE attempt_answers (
    attempt INTEGER NOT NULL REFERENCES attempts,
    question TEXT NOT NULL,
    answer INTEGER NOT NULL REFERENCES answers,
    flag TEXT,  -- why it is empty, if it is
    has_omissions INTEGER NOT NULL,
    PRIMARY KEY (attempt, question)
) WITHOUT ROWID;
CREATE INDEX answers_by_question ON attempt_answers (question);
CREATE INDEX attempts_of_answer ON attempt_answers (answer);

-- What the answers say. It stands apart so that counting marks reads no text or picture.
CREATE TABLE contents (
    answer INTEGER PRIMARY KEY REFERENCES answers,
    text TEXT NOT NULL,
    json TEXT NOT NULL
);

CREATE TABLE marks (
    answer INTEGER PRIMARY KEY REFERENCES answers,
    marked INTEGER NOT NULL,
    items TEXT NOT NULL,  -- JSON: the ids of the rubric items that are ticked
    adjustment REAL NOT NULL,  -- a share
    comment TEXT NOT NULL,
    flagged INTEGER NOT NULL,
    flagged_by TEXT NOT NULL DEFAULT '',
    typed INTEGER NOT NULL DEFAULT 0,  -- whether the adjustment comes of a mark in gradebook.csv
    who TEXT NOT NULL,  -- gave the points
    at TEXT NOT NULL,
    version TEXT NOT NULL DEFAULT ''  -- the id of the change that wrote this row
);

CREATE TABLE rubric_items (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- never used twice, since marks name it
    question TEXT NOT NULL,
    share REAL NOT NULL,
    text TEXT NOT NULL
);

CREATE TABLE overrides (
    student INTEGER NOT NULL REFERENCES students ON DELETE CASCADE,
    target TEXT NOT NULL,  -- a question, or one of the gradebook's sums
    points REAL NOT NULL,
    out_of REAL NOT NULL,  -- the target's maximum when it was set
    reason TEXT NOT NULL,
    attempt INTEGER REFERENCES attempts,  -- the one that counted then
    who TEXT NOT NULL,
    PRIMARY KEY (student, target)
);

CREATE TABLE adjustments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    student INTEGER NOT NULL REFERENCES students ON DELETE CASCADE,
    points REAL NOT NULL,
    reason TEXT NOT NULL,
    who TEXT NOT NULL,
    attempt INTEGER REFERENCES attempts  -- if it lasts only while this one counts
);

CREATE TABLE extensions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    student INTEGER NOT NULL REFERENCES students ON DELETE CASCADE,
    days REAL NOT NULL,
    until TEXT,
    reason TEXT NOT NULL,
    who TEXT NOT NULL,
    from_sheet INTEGER NOT NULL DEFAULT 0  -- a later sheet replaces or withdraws it
);

-- What `fairlab term` last worked out.
CREATE TABLE slip_days (
    student INTEGER PRIMARY KEY REFERENCES students ON DELETE CASCADE,
    available INTEGER NOT NULL,  -- those that earlier units left
    days_late INTEGER,  -- as it saw them here
    waits_for TEXT NOT NULL  -- an earlier unit in which their lateness is unknown
);

CREATE TABLE staff_holds (
    student INTEGER NOT NULL REFERENCES students ON DELETE CASCADE,
    reason TEXT NOT NULL,
    who TEXT NOT NULL,
    PRIMARY KEY (student, reason)
);

-- Holds that staff have looked at and lifted. Other evidence holds the total again.
CREATE TABLE releases (
    student INTEGER NOT NULL REFERENCES students ON DELETE CASCADE,
    kind TEXT NOT NULL,
    evidence TEXT NOT NULL,
    PRIMARY KEY (student, kind, evidence)
);

-- gradebook.csv: each row as last written, and the TA's own cells, as JSON by column.
CREATE TABLE sheet_rows (
    student INTEGER PRIMARY KEY REFERENCES students ON DELETE CASCADE,
    shown TEXT NOT NULL,
    own TEXT NOT NULL DEFAULT '{}'
);

CREATE TABLE sheet_extras (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    own_columns TEXT NOT NULL,
    own_rows TEXT NOT NULL
);

-- The last search for similar work, and a digest of what it read.
CREATE TABLE similar_pairs (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    digest TEXT NOT NULL,
    json TEXT NOT NULL
);

-- The totals before a run of grade-class, so that the run after a killed one still lists who moved.
CREATE TABLE totals_before_run (
    student INTEGER PRIMARY KEY REFERENCES students ON DELETE CASCADE,
    total REAL,
    is_held INTEGER NOT NULL,
    attempt INTEGER
);

CREATE TABLE history (
    id INTEGER PRIMARY KEY,
    at TEXT NOT NULL,
    who TEXT NOT NULL,
    student INTEGER REFERENCES students,
    attempt INTEGER REFERENCES attempts,
    question TEXT NOT NULL,
    what TEXT NOT NULL
);
