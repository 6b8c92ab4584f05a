-- Times are ISO 8601. One with no offset from UTC is by the LMS's clock.

-- The unit's outline, the late policy and the gradebook's own columns, each as JSON.
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);

-- The work of one student or one group. It keeps its id when they hand in again.
CREATE TABLE submissions (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL,  -- the folder of its results.json
    digest TEXT NOT NULL,  -- of the upload's files
    status TEXT NOT NULL,
    tests TEXT NOT NULL DEFAULT '',  -- the fingerprint of those that graded it
    lists_everyone INTEGER NOT NULL DEFAULT 0,  -- whether the download named all its members
    submitted TEXT,
    seconds_late REAL,  -- as the LMS states it
    tagged_late INTEGER,  -- where the LMS says only whether it was late
    export_status TEXT NOT NULL DEFAULT '',
    download_concerns TEXT NOT NULL DEFAULT '[]',  -- JSON: why it needs a look
    concerns TEXT NOT NULL DEFAULT '[]'  -- JSON: the same, from its result
);

CREATE TABLE results (submission INTEGER PRIMARY KEY REFERENCES submissions, json TEXT NOT NULL);

CREATE TABLE attempts (
    submission INTEGER NOT NULL REFERENCES submissions,
    label TEXT NOT NULL,
    submitted TEXT,
    score REAL,
    PRIMARY KEY (submission, label)
);

CREATE TABLE students (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    student_id TEXT NOT NULL,
    email TEXT NOT NULL,
    aliases TEXT NOT NULL DEFAULT '[]',  -- JSON: every id and email that they have had
    team TEXT NOT NULL DEFAULT '',  -- their group, by the roster
    roster_id TEXT,  -- their id on the roster, or NULL if they are on none
    dropped INTEGER NOT NULL DEFAULT 0,
    submission INTEGER REFERENCES submissions,
    feedback_path TEXT NOT NULL DEFAULT '',  -- where their LMS wants their page in a zip
    typed TEXT NOT NULL DEFAULT '{}'  -- JSON: text that staff typed in the gradebook, by column
);
CREATE INDEX students_by_submission ON students (submission);

CREATE TABLE scores (
    submission INTEGER NOT NULL REFERENCES submissions,
    question TEXT NOT NULL,
    upload TEXT NOT NULL,  -- the digest of the upload that earned it
    code TEXT NOT NULL,  -- a digest of the answer's code
    earned REAL NOT NULL,
    before REAL,  -- what the same upload had before a regrade
    regrade TEXT,  -- the fingerprint of that regrade's tests
    held INTEGER NOT NULL DEFAULT 0,  -- whether `before` stands, because it is higher
    out_of REAL,  -- the question's points when it was graded
    PRIMARY KEY (submission, question)
);

-- Partial credit and a comment. They count while the code is that which they were given for.
CREATE TABLE credits (
    submission INTEGER NOT NULL REFERENCES submissions,
    question TEXT NOT NULL,
    code TEXT NOT NULL,
    points REAL,
    comment TEXT NOT NULL,
    who TEXT NOT NULL,
    out_of REAL,  -- the question's points when it was given
    PRIMARY KEY (submission, question, code)
);

CREATE TABLE answers (
    submission INTEGER NOT NULL REFERENCES submissions,
    question TEXT NOT NULL,
    upload TEXT NOT NULL,
    digest TEXT NOT NULL,
    version INTEGER NOT NULL,  -- rises when the answer or its mark changes
    blank INTEGER NOT NULL,
    doubted INTEGER NOT NULL,
    PRIMARY KEY (question, submission)
) WITHOUT ROWID;
CREATE INDEX answers_by_submission ON answers (submission);

-- What the answers say, apart from them so that counting marks reads no text or picture.
CREATE TABLE contents (digest TEXT PRIMARY KEY, text TEXT NOT NULL, json TEXT NOT NULL);

-- A mark counts while the answer has its digest, so a changed answer is unmarked again.
CREATE TABLE marks (
    submission INTEGER NOT NULL REFERENCES submissions,
    question TEXT NOT NULL,
    digest TEXT NOT NULL,
    marked INTEGER NOT NULL,
    items TEXT NOT NULL,  -- JSON: the ids of the rubric items that are ticked
    adjustment REAL NOT NULL,
    comment TEXT NOT NULL,
    flagged INTEGER NOT NULL,
    who TEXT NOT NULL,
    at TEXT NOT NULL,
    typed INTEGER NOT NULL DEFAULT 0,  -- whether the adjustment comes of a mark in the gradebook
    PRIMARY KEY (question, submission, digest)
) WITHOUT ROWID;

CREATE TABLE rubric_items (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- never used twice, since marks name it
    question TEXT NOT NULL,
    points REAL NOT NULL,
    text TEXT NOT NULL
);

CREATE TABLE overrides (
    student INTEGER NOT NULL REFERENCES students,
    target TEXT NOT NULL,  -- a question, or one of the gradebook's sums
    points REAL NOT NULL,
    reason TEXT NOT NULL,
    upload TEXT NOT NULL,
    who TEXT NOT NULL,
    out_of REAL,  -- the most that the target could come to when it was set
    PRIMARY KEY (student, target)
);

CREATE TABLE extensions (
    student INTEGER PRIMARY KEY REFERENCES students,
    days REAL NOT NULL,
    until TEXT,
    reason TEXT NOT NULL,
    who TEXT NOT NULL
);

-- Each row as gradebook.csv has ever shown it: a cell that differs from it was typed.
CREATE TABLE sheet_rows (
    key TEXT PRIMARY KEY,
    student INTEGER NOT NULL REFERENCES students,
    upload TEXT NOT NULL,
    shown TEXT NOT NULL,  -- JSON, by column
    taken TEXT NOT NULL DEFAULT '{}',  -- JSON: the edits to it that have been read
    maxima TEXT NOT NULL DEFAULT '{}'  -- JSON: what its columns of points were out of
);

CREATE TABLE history (
    id INTEGER PRIMARY KEY,
    at TEXT NOT NULL,
    who TEXT NOT NULL,
    student INTEGER REFERENCES students,
    submission INTEGER REFERENCES submissions,
    question TEXT NOT NULL,
    what TEXT NOT NULL
);

-- A student had this submission, or none, up to that entry of the history.
CREATE TABLE departures (
    student INTEGER NOT NULL REFERENCES students,
    submission INTEGER REFERENCES submissions,
    until INTEGER NOT NULL
);
