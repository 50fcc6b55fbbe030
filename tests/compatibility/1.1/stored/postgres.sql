CREATE TABLE public._weir_state (
    state bigint NOT NULL,
    entry text NOT NULL,
    name text NOT NULL,
    value text NOT NULL,
    revision bigint
);
CREATE TABLE public.files (
    id bigint
);
INSERT INTO public._weir_state VALUES (7098495242517187633, '', 'csv /tmp/weir-nights/inbox/ -> files', '1', 1798714196950290);
INSERT INTO public._weir_state VALUES (7098495242517187633, '58611f8d7be1fe2c3921234764190df9', 'weir', '{"version":1,"run":1,"numbers_files":false,"removed":false,"tables":[{"database":"","table":"files"}]}', NULL);
INSERT INTO public._weir_state VALUES (7098495242517187633, '9d50abcce78eafd7e9f8fc5f019f6055', 'file:/tmp/weir-nights/inbox/a.csv', '{"read":"all","size":5,"modified":1798714195937919301,"touched":1798714195937919301,"hash":"07771a0119baa49e0f8159cbde456205","records":1,"line":2,"on_line":1}', NULL);
INSERT INTO public._weir_state VALUES (7098495242517187633, 'cb1b77c8ce232a612635fb7402ce519c', 'file:/tmp/weir-nights/inbox/b.csv', '{"read":"all","size":5,"modified":1798714195938045908,"touched":1798714195938045908,"hash":"71468bff1df6d649f8604e2dd7154c5b","records":1,"line":2,"on_line":1}', NULL);
INSERT INTO public.files VALUES (1);
INSERT INTO public.files VALUES (2);
ALTER TABLE ONLY public._weir_state
    ADD CONSTRAINT _weir_state_pkey PRIMARY KEY (state, entry);
