INSERT INTO inbox (installation, repo, subject, address, kind, data, delivery, received, due) SELECT 1, 2, '1/2/3',
    '{"version":1, "value":{"repo":{"installation":1, "id":1, "full_name":"s", "clone_url":"s"}, "number":1,
    "commit":"s"}}', column1, column2, 'd', 1, 0 FROM (VALUES
  ('Evaluate', '{"version":1, "value":{"head":"s", "force":true, "quiet":true, "config_mark":"s"}}'),
  ('Commented', '{"version":1, "value":{"comment":{"place":"conversation", "id":1, "user":{"login":"s", "is_bot":true},
    "body":"s", "written_at":1.5, "parent":1, "edited":true}, "quiet":true}}'),
  ('CommentEdited', '{"version":1, "value":{"key":"s"}}'),
  ('Described', '{"version":1, "value":{"pull":{"number":1, "head":"s", "base_ref":"s", "base_sha":"s", "branch":"s",
    "title":"s", "body":"s", "author":"s", "draft":true, "open":true, "merged":true, "merge_commit":"s", "url":"s",
    "clone_url":"s", "into_default":true, "updated_at":1.5}, "by":{"login":"s", "is_bot":true}, "before":"s"}}'),
  ('Answer', '{"version":1, "value":{"comment":{"place":"conversation", "id":1, "user":{"login":"s", "is_bot":true},
    "body":"s", "written_at":1.5, "parent":1, "edited":true}, "refusals":["s"], "accepted":true}}'),
  ('Review', '{"version":1, "value":{"quiet":true}}'),
  ('Merged', '{"version":1, "value":{"pull":{"number":1, "head":"s", "base_ref":"s", "base_sha":"s", "branch":"s",
    "title":"s", "body":"s", "author":"s", "draft":true, "open":true, "merged":true, "merge_commit":"s", "url":"s",
    "clone_url":"s", "into_default":true, "updated_at":1.5}}}'),
  ('RecordCases', '{"version":1, "value":{"pull":{"number":1, "head":"s", "base_ref":"s", "base_sha":"s", "branch":"s",
    "title":"s", "body":"s", "author":"s", "draft":true, "open":true, "merged":true, "merge_commit":"s", "url":"s",
    "clone_url":"s", "into_default":true, "updated_at":1.5}, "tip":"s"}}'),
  ('ReadComments', '{"version":1, "value":{"updated_at":1.5}}'),
  ('Group', '{"version":1, "value":{"head":"s", "head_ref":"s", "base_sha":"s", "base_ref":"s"}}'),
  ('Rerun', '{"version":1, "value":{"head":"s"}}'),
  ('Pushed', '{"version":1, "value":{"branch":"s"}}'),
  ('SweepRepository', '{"version":1, "value":{"thorough":true}}'),
  ('SweepInstallation', '{"version":1, "value":{"thorough":true}}'),
  ('SweepApp', '{"version":1, "value":{"thorough":true}}'),
  ('Uninstalled', '{"version":1, "value":{"unsure":true}}')) AS events;
INSERT INTO repositories VALUES (1, 2, '{"version":1, "value":{"installation":1, "id":1, "full_name":"s",
    "clone_url":"s"}}');
INSERT INTO pulls VALUES (1, 2, 3, 'h', 'main', 'open', 1, 1);
INSERT INTO runs VALUES (1, 1, 2, 't', 3, 'h', 'i', 'c', 'failure', 1, 1, 1, '{"version":1,
    "value":{"repo":{"installation":1, "id":1, "full_name":"s", "clone_url":"s"}, "number":1, "head":"s",
    "base_ref":"s", "title":"s", "url":"s", "draft":true, "verdict":{"findings":[{"message":"s", "fix":"s", "path":"s",
    "line":1, "side":"base", "subject":"s", "tokens":["s"], "before":{"path":"s", "line":1, "text":"s"},
    "after":{"path":"s", "line":1, "text":"s"}, "evidence":["s"], "template":"s", "suggestion":{"first":1, "last":1,
    "text":"s"}, "at_most":0, "grave":true, "waiting":true, "rule":"s", "severity":0, "fingerprint":"s",
    "waiver":{"by":"s", "reason":"s", "own":true, "source":"s"}}], "unchecked":[{"path":"s", "reason":"s"}],
    "families":[{"name":"s", "idle":"s"}], "tables":[{"title":"s", "header":["s"], "rows":[["s"]]}], "observing":true},
    "error":"s", "error_waiver":{"by":"s", "reason":"s", "own":true, "source":"s"}, "tip":"s", "merge_base":"s",
    "commits":[{"sha":"s", "mark":"s"}], "anchors":[{"fingerprint":"s", "side":"base", "first":1, "last":1, "near":1}],
    "policy":{"self_waiver":"admin", "gate":"off"}, "group":{"head":"s", "head_ref":"s", "base_sha":"s",
    "base_ref":"s"}, "inputs":"s", "config_mark":"s", "token":"s", "published":1.5}}');
INSERT INTO checks VALUES (1, 2, 'h', '1/2/3', 1, 1, 4);
INSERT INTO ledger VALUES (1, 1, 2, 3, 'conversation-5', '{"version":1, "value":{"decisions":[{"act":"waive",
    "by":{"login":"s", "access":0, "is_author":true, "is_bot":true}, "at":1.5, "target":"s", "rule":"s", "text":"s",
    "head":"s", "base_ref":"s", "diff":"s"}], "order":1, "refused":"s"}}');
INSERT INTO standing_waivers VALUES (1, 2, 3, 'ab', '{"version":1, "value":{"act":"waive", "by":{"login":"s",
    "access":0, "is_author":true, "is_bot":true}, "at":1.5, "target":"s", "rule":"s", "text":"s", "head":"s",
    "base_ref":"s", "diff":"s"}}');
INSERT INTO settled VALUES (1, 2, 'h', 'h', '');
INSERT INTO remarks VALUES (1, 2, 3, 'ab', '{"version":1, "value":{"fingerprint":"s", "path":"s", "body":"s",
    "posted":true, "id":1, "note":"s"}}');
INSERT INTO owner_configs VALUES (1, 0, 'bW9kZTogb2JzZXJ2ZQ==', 1e12);
