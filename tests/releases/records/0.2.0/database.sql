CREATE EXTENSION IF NOT EXISTS pg_trgm WITH SCHEMA public;
COMMENT ON EXTENSION pg_trgm IS 'text similarity measurement and index searching based on trigrams';
CREATE EXTENSION IF NOT EXISTS unaccent WITH SCHEMA public;
COMMENT ON EXTENSION unaccent IS 'text search dictionary that removes accents';
CREATE FUNCTION public.catalog_announce_stock() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
DECLARE
    orderable bigint := greatest(NEW.total - NEW.reserved - NEW.sold - NEW.waiting, 0);
BEGIN
    INSERT INTO core_event (topic, payload, created_at)
    SELECT CASE WHEN orderable > 0 THEN 'stock.available' ELSE 'stock.sold_out' END,
        jsonb_build_object(
            'variant', id, 'product', product_id, 'sku', sku, 'available', orderable
        ),
        clock_timestamp()
    FROM catalog_variant WHERE stock_id = NEW.id ORDER BY id;
    RETURN NULL;
END
$$;
CREATE FUNCTION public.catalog_fold(text) RETURNS text
    LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
    RETURN translate(lower(public.unaccent(NORMALIZE(replace($1, '´'::text, ''::text), NFKC))), 'ς''"`­​‌‍⁠️﻿'::text, 'σ'::text);
CREATE FUNCTION public.catalog_html_text(html text) RETURNS text
    LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE
    AS $$
DECLARE
    entities CONSTANT jsonb := '{"AElig": 198, "Aacute": 193, "Acirc": 194, "Agrave": 192, "Alpha": 913, "Aring": 197, "Atilde": 195, "Auml": 196, "Beta": 914, "Ccedil": 199, "Chi": 935, "Dagger": 8225, "Delta": 916, "ETH": 208, "Eacute": 201, "Ecirc": 202, "Egrave": 200, "Epsilon": 917, "Eta": 919, "Euml": 203, "Gamma": 915, "Iacute": 205, "Icirc": 206, "Igrave": 204, "Iota": 921, "Iuml": 207, "Kappa": 922, "Lambda": 923, "Mu": 924, "Ntilde": 209, "Nu": 925, "OElig": 338, "Oacute": 211, "Ocirc": 212, "Ograve": 210, "Omega": 937, "Omicron": 927, "Oslash": 216, "Otilde": 213, "Ouml": 214, "Phi": 934, "Pi": 928, "Prime": 8243, "Psi": 936, "Rho": 929, "Scaron": 352, "Sigma": 931, "THORN": 222, "Tau": 932, "Theta": 920, "Uacute": 218, "Ucirc": 219, "Ugrave": 217, "Upsilon": 933, "Uuml": 220, "Xi": 926, "Yacute": 221, "Yuml": 376, "Zeta": 918, "aacute": 225, "acirc": 226, "acute": 180, "aelig": 230, "agrave": 224, "alefsym": 8501, "alpha": 945, "amp": 38, "and": 8743, "ang": 8736, "aring": 229, "asymp": 8776, "atilde": 227, "auml": 228, "bdquo": 8222, "beta": 946, "brvbar": 166, "bull": 8226, "cap": 8745, "ccedil": 231, "cedil": 184, "cent": 162, "chi": 967, "circ": 710, "clubs": 9827, "cong": 8773, "copy": 169, "crarr": 8629, "cup": 8746, "curren": 164, "dArr": 8659, "dagger": 8224, "darr": 8595, "deg": 176, "delta": 948, "diams": 9830, "divide": 247, "eacute": 233, "ecirc": 234, "egrave": 232, "empty": 8709, "emsp": 8195, "ensp": 8194, "epsilon": 949, "equiv": 8801, "eta": 951, "eth": 240, "euml": 235, "euro": 8364, "exist": 8707, "fnof": 402, "forall": 8704, "frac12": 189, "frac14": 188, "frac34": 190, "frasl": 8260, "gamma": 947, "ge": 8805, "gt": 62, "hArr": 8660, "harr": 8596, "hearts": 9829, "hellip": 8230, "iacute": 237, "icirc": 238, "iexcl": 161, "igrave": 236, "image": 8465, "infin": 8734, "int": 8747, "iota": 953, "iquest": 191, "isin": 8712, "iuml": 239, "kappa": 954, "lArr": 8656, "lambda": 955, "lang": 9001, "laquo": 171, "larr": 8592, "lceil": 8968, "ldquo": 8220, "le": 8804, "lfloor": 8970, "lowast": 8727, "loz": 9674, "lrm": 8206, "lsaquo": 8249, "lsquo": 8216, "lt": 60, "macr": 175, "mdash": 8212, "micro": 181, "middot": 183, "minus": 8722, "mu": 956, "nabla": 8711, "nbsp": 160, "ndash": 8211, "ne": 8800, "ni": 8715, "not": 172, "notin": 8713, "nsub": 8836, "ntilde": 241, "nu": 957, "oacute": 243, "ocirc": 244, "oelig": 339, "ograve": 242, "oline": 8254, "omega": 969, "omicron": 959, "oplus": 8853, "or": 8744, "ordf": 170, "ordm": 186, "oslash": 248, "otilde": 245, "otimes": 8855, "ouml": 246, "para": 182, "part": 8706, "permil": 8240, "perp": 8869, "phi": 966, "pi": 960, "piv": 982, "plusmn": 177, "pound": 163, "prime": 8242, "prod": 8719, "prop": 8733, "psi": 968, "quot": 34, "rArr": 8658, "radic": 8730, "rang": 9002, "raquo": 187, "rarr": 8594, "rceil": 8969, "rdquo": 8221, "real": 8476, "reg": 174, "rfloor": 8971, "rho": 961, "rlm": 8207, "rsaquo": 8250, "rsquo": 8217, "sbquo": 8218, "scaron": 353, "sdot": 8901, "sect": 167, "shy": 173, "sigma": 963, "sigmaf": 962, "sim": 8764, "spades": 9824, "sub": 8834, "sube": 8838, "sum": 8721, "sup": 8835, "sup1": 185, "sup2": 178, "sup3": 179, "supe": 8839, "szlig": 223, "tau": 964, "there4": 8756, "theta": 952, "thetasym": 977, "thinsp": 8201, "thorn": 254, "tilde": 732, "times": 215, "trade": 8482, "uArr": 8657, "uacute": 250, "uarr": 8593, "ucirc": 251, "ugrave": 249, "uml": 168, "upsih": 978, "upsilon": 965, "uuml": 252, "weierp": 8472, "xi": 958, "yacute": 253, "yen": 165, "yuml": 255, "zeta": 950, "zwj": 8205, "zwnj": 8204, "apos": 39}';
    attributes CONSTANT text := '(?:"[^"]*"|''[^'']*''|[^"''>])*>';
BEGIN
    html := regexp_replace(html, '<!--.*?-->', '', 'g');
    html := regexp_replace(html, '<script.*?</script>', ' ', 'gi');
    html := regexp_replace(html, '<style.*?</style>', ' ', 'gi');
    html := regexp_replace(
        html, '</?(?:a|b|em|font|i|mark|span|strong|sub|sup|u|wbr)\y' || attributes, '', 'gi'
    );
    html := regexp_replace(html, '<[/!?]?[a-z](?:' || attributes || ')', ' ', 'gi');
    IF strpos(html, '&') = 0 THEN
        RETURN html;
    END IF;
    RETURN (
        SELECT string_agg(
            CASE
                WHEN code IS NULL THEN piece[1]
                WHEN code BETWEEN 1 AND 55295 OR code BETWEEN 57344 AND 1114111 THEN chr(code)
                ELSE ' '
            END, '' ORDER BY place
        )
        FROM regexp_matches(
            html, '(&#([0-9]{1,7});|&#[xX]([0-9a-fA-F]{1,6});|&(\w+);|[^&]+|&)', 'g'
        ) WITH ORDINALITY AS pieces (piece, place),
        coalesce(
            piece[2]::int,
            ('x' || lpad(piece[3], 8, '0'))::bit(32)::int,
            (entities ->> piece[4])::int
        ) AS code
    );
END $$;
CREATE FUNCTION public.orders_search_fold(text) RETURNS text
    LANGUAGE sql IMMUTABLE
    RETURN CASE WHEN (octet_length($1) = length($1)) THEN translate((lower(($1 COLLATE "C")) COLLATE "default"), ' 	''"`'::text, ''::text) ELSE translate(public.catalog_fold((lower(($1 COLLATE "C")) COLLATE "default")), 'ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩЀЁЂЃЄЅІЇЈЉЊЋЌЍЎЏАБВГДЕЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯ 	'::text, 'αβγδεζηθικλμνξοπρστυφχψωѐёђѓєѕіїјљњћќѝўџабвгдежзийклмнопрстуфхцчшщъыьэюя'::text) END;
CREATE FUNCTION public.orders_search_fragments(words text) RETURNS integer[]
    LANGUAGE plpgsql IMMUTABLE STRICT COST 1000
    AS $$
DECLARE
    keys integer[] := '{}';
    word text;
BEGIN
    FOREACH word IN ARRAY string_to_array(words, ' ') LOOP
        FOR i IN 1 .. length(word) - 2 LOOP
            keys := array_append(keys, hashtext(substr(word, i, 3)));
        END LOOP;
        IF octet_length(word) > length(word) THEN
            FOR i IN 1 .. length(word) - 1 LOOP
                CONTINUE WHEN octet_length(substr(word, i, 2)) < 6;
                keys := array_append(keys, hashtext(substr(word, i, 2)));
            END LOOP;
        END IF;
        IF length(word) - length(translate(word, '0123456789', '')) >= 5 THEN
            FOR i IN 1 .. length(word) - 4 LOOP
                CONTINUE WHEN ltrim(substr(word, i, 5), '0123456789') <> '';
                keys := array_append(keys, hashtext(substr(word, i, 5)));
            END LOOP;
        END IF;
    END LOOP;
    RETURN keys;
END $$;
CREATE FUNCTION public.orders_search_keys(words text, number bigint) RETURNS integer[]
    LANGUAGE sql IMMUTABLE
    RETURN (public.orders_search_fragments(words) || ARRAY[((((number >> 9) * 4) % '2147483648'::bigint))::integer, (((((number >> 12) * 4) + 1) % '2147483648'::bigint))::integer, (((((number >> 15) * 4) + 2) % '2147483648'::bigint))::integer, (((((number >> 18) * 4) + 3) % '2147483648'::bigint))::integer]);
CREATE FUNCTION public.orders_search_spellings(text) RETURNS text
    LANGUAGE sql IMMUTABLE
    RETURN (public.orders_search_fold($1) || CASE WHEN (translate($1, '-.'::text, ''::text) = $1) THEN ''::text ELSE (' '::text || public.orders_search_fold(translate($1, '-.'::text, ''::text))) END);
CREATE FUNCTION public.orders_search_text(id bigint, email text, address jsonb) RETURNS text
    LANGUAGE sql IMMUTABLE
    RETURN ((((((id)::text || ' '::text) || public.orders_search_fold(email)) || COALESCE((' '::text || public.orders_search_spellings((address ->> 'name'::text))), ''::text)) || COALESCE((' 	'::text || regexp_replace(NORMALIZE((address ->> 'phone'::text), NFKC), '[^0-9+]+'::text, ''::text, 'g'::text)), ''::text)) || COALESCE((' '::text || (address ->> 'country'::text)), ''::text));
CREATE TABLE public.account_emailaddress (
    id integer NOT NULL,
    email character varying(254) NOT NULL,
    verified boolean NOT NULL,
    "primary" boolean NOT NULL,
    user_id bigint NOT NULL
);
ALTER TABLE public.account_emailaddress ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.account_emailaddress_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.account_emailconfirmation (
    id integer NOT NULL,
    created timestamp with time zone NOT NULL,
    sent timestamp with time zone,
    key character varying(64) NOT NULL,
    email_address_id integer NOT NULL
);
ALTER TABLE public.account_emailconfirmation ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.account_emailconfirmation_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.accounts_apikey (
    id bigint NOT NULL,
    name character varying(100) NOT NULL,
    hint character varying(12) NOT NULL,
    digest character varying(64) NOT NULL,
    created_at timestamp with time zone NOT NULL,
    revoked_at timestamp with time zone,
    user_id bigint NOT NULL
);
ALTER TABLE public.accounts_apikey ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.accounts_apikey_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.accounts_confirmedelsewhere (
    address_id integer NOT NULL
);
CREATE TABLE public.accounts_user (
    id bigint NOT NULL,
    password character varying(128) NOT NULL,
    last_login timestamp with time zone,
    is_superuser boolean NOT NULL,
    email character varying(254),
    is_active boolean NOT NULL,
    is_staff boolean NOT NULL,
    date_joined timestamp with time zone NOT NULL,
    rehashed character varying(129) DEFAULT ''::character varying NOT NULL
);
CREATE TABLE public.accounts_user_groups (
    id bigint NOT NULL,
    user_id bigint NOT NULL,
    group_id integer NOT NULL
);
ALTER TABLE public.accounts_user_groups ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.accounts_user_groups_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
ALTER TABLE public.accounts_user ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.accounts_user_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.accounts_user_user_permissions (
    id bigint NOT NULL,
    user_id bigint NOT NULL,
    permission_id integer NOT NULL
);
ALTER TABLE public.accounts_user_user_permissions ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.accounts_user_user_permissions_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.auth_group (
    id integer NOT NULL,
    name character varying(150) NOT NULL
);
ALTER TABLE public.auth_group ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.auth_group_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.auth_group_permissions (
    id bigint NOT NULL,
    group_id integer NOT NULL,
    permission_id integer NOT NULL
);
ALTER TABLE public.auth_group_permissions ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.auth_group_permissions_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.auth_permission (
    id integer NOT NULL,
    name character varying(255) NOT NULL,
    content_type_id integer NOT NULL,
    codename character varying(100) NOT NULL
);
ALTER TABLE public.auth_permission ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.auth_permission_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.backoffice_setupmark (
    name character varying(100) NOT NULL
);
CREATE TABLE public.backoffice_staffrole (
    id bigint NOT NULL,
    name character varying(150) NOT NULL,
    granted jsonb NOT NULL,
    group_id integer NOT NULL
);
ALTER TABLE public.backoffice_staffrole ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.backoffice_staffrole_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.branding_branding (
    id smallint NOT NULL,
    name character varying(60) NOT NULL,
    logo character varying(100) NOT NULL,
    dark_logo character varying(100) NOT NULL,
    icon character varying(100) NOT NULL,
    colour character varying(7) NOT NULL,
    theme character varying(6) NOT NULL,
    announcement character varying(200) NOT NULL,
    announcement_link character varying(500) NOT NULL,
    social_links text NOT NULL,
    company_name character varying(200) NOT NULL,
    representative character varying(100) NOT NULL,
    registration_number character varying(60) NOT NULL,
    mail_order_number character varying(60) NOT NULL,
    address character varying(300) NOT NULL,
    phone character varying(40) NOT NULL,
    email character varying(254) NOT NULL,
    other_details text NOT NULL,
    CONSTRAINT one_branding CHECK ((id = 1))
);
CREATE TABLE public.branding_consent (
    user_id bigint NOT NULL,
    accepted_at timestamp with time zone NOT NULL,
    version_id integer NOT NULL
);
CREATE TABLE public.branding_menulink (
    id bigint NOT NULL,
    label character varying(40) NOT NULL,
    url character varying(500) NOT NULL,
    "position" smallint,
    branding_id smallint NOT NULL,
    CONSTRAINT branding_menulink_position_check CHECK (("position" >= 0))
);
ALTER TABLE public.branding_menulink ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.branding_menulink_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.branding_page (
    id bigint NOT NULL,
    title character varying(200) NOT NULL,
    slug character varying(200) NOT NULL,
    body text NOT NULL,
    role character varying(7) NOT NULL,
    is_published boolean NOT NULL,
    in_footer boolean NOT NULL,
    "position" smallint,
    updated_at timestamp with time zone NOT NULL,
    CONSTRAINT branding_page_position_check CHECK (("position" >= 0))
);
ALTER TABLE public.branding_page ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.branding_page_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.branding_termsversion (
    number integer NOT NULL,
    title character varying(200) NOT NULL,
    body text NOT NULL,
    published_at timestamp with time zone NOT NULL,
    CONSTRAINT branding_termsversion_number_check CHECK ((number >= 0))
);
CREATE TABLE public.catalog_brand (
    id bigint NOT NULL,
    name character varying(255) NOT NULL,
    like_count integer NOT NULL,
    CONSTRAINT catalog_brand_like_count_check CHECK ((like_count >= 0))
);
ALTER TABLE public.catalog_brand ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.catalog_brand_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.catalog_collection (
    id bigint NOT NULL,
    title character varying(200) NOT NULL,
    slug character varying(200) NOT NULL,
    description text NOT NULL,
    published boolean NOT NULL
);
ALTER TABLE public.catalog_collection ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.catalog_collection_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.catalog_collectionitem (
    id bigint NOT NULL,
    "position" integer NOT NULL,
    collection_id bigint NOT NULL,
    product_id bigint NOT NULL,
    CONSTRAINT catalog_collectionitem_position_check CHECK (("position" >= 0))
);
ALTER TABLE public.catalog_collectionitem ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.catalog_collectionitem_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.catalog_earlyaccess (
    id bigint NOT NULL,
    starts_at timestamp with time zone NOT NULL,
    past_buyers boolean NOT NULL,
    emails character varying(254)[] NOT NULL,
    code character varying(64) NOT NULL,
    units integer,
    created_at timestamp with time zone NOT NULL,
    product_id bigint NOT NULL,
    updated_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    CONSTRAINT catalog_earlyaccess_units_check CHECK ((units >= 0))
);
ALTER TABLE public.catalog_earlyaccess ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.catalog_earlyaccess_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.catalog_earlyaccesspass (
    id bigint NOT NULL,
    code_digest character varying(64) NOT NULL,
    customer_id bigint NOT NULL,
    early_access_id bigint NOT NULL
);
ALTER TABLE public.catalog_earlyaccesspass ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.catalog_earlyaccesspass_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.catalog_product (
    id bigint NOT NULL,
    handle character varying(255) NOT NULL,
    title character varying(255) NOT NULL,
    description text NOT NULL,
    category character varying(255) NOT NULL,
    tags text NOT NULL,
    status character varying(9) NOT NULL,
    option_names jsonb NOT NULL,
    like_count integer NOT NULL,
    sale_starts_at timestamp with time zone,
    sale_ends_at timestamp with time zone,
    paused boolean NOT NULL,
    limit_per_customer integer,
    admit_per_minute integer,
    lowest_price bigint NOT NULL,
    search_text text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    brand_id bigint,
    buyers character varying(8) DEFAULT ''::character varying NOT NULL,
    abandoned_wait_seconds integer DEFAULT 1800 NOT NULL,
    in_raffle boolean DEFAULT false NOT NULL,
    limit_by character varying(7)[] DEFAULT '{}'::character varying(7)[] NOT NULL,
    limit_per_order integer,
    max_abandoned_holds integer,
    offer_seconds integer DEFAULT 86400 NOT NULL,
    waitlist boolean DEFAULT false NOT NULL,
    ships_on date,
    CONSTRAINT catalog_product_abandoned_wait_seconds_check CHECK ((abandoned_wait_seconds >= 0)),
    CONSTRAINT catalog_product_admit_per_minute_check CHECK ((admit_per_minute >= 0)),
    CONSTRAINT catalog_product_like_count_check CHECK ((like_count >= 0)),
    CONSTRAINT catalog_product_limit_per_customer_check CHECK ((limit_per_customer >= 0)),
    CONSTRAINT catalog_product_limit_per_order_check CHECK ((limit_per_order >= 0)),
    CONSTRAINT catalog_product_max_abandoned_holds_check CHECK ((max_abandoned_holds >= 0)),
    CONSTRAINT catalog_product_offer_seconds_check CHECK ((offer_seconds >= 0)),
    CONSTRAINT product_admits_from_one CHECK ((admit_per_minute >= 1)),
    CONSTRAINT product_limit_from_one CHECK ((limit_per_customer >= 1)),
    CONSTRAINT product_sale_ends_after_start CHECK ((sale_ends_at > sale_starts_at))
);
ALTER TABLE public.catalog_product ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.catalog_product_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.catalog_productimage (
    id bigint NOT NULL,
    url character varying(2000) NOT NULL,
    alt character varying(512) NOT NULL,
    "position" integer NOT NULL,
    product_id bigint NOT NULL,
    CONSTRAINT catalog_productimage_position_check CHECK (("position" >= 0))
);
ALTER TABLE public.catalog_productimage ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.catalog_productimage_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.catalog_variant (
    id bigint NOT NULL,
    options jsonb NOT NULL,
    sku character varying(255) NOT NULL,
    barcode character varying(255) NOT NULL,
    price bigint NOT NULL,
    compare_at_price bigint,
    weight_grams integer,
    image_url character varying(2000) NOT NULL,
    "position" integer NOT NULL,
    imported_quantity bigint,
    product_id bigint NOT NULL,
    stock_id bigint,
    requires_shipping boolean NOT NULL,
    taxable boolean NOT NULL,
    relinked_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    CONSTRAINT catalog_variant_position_check CHECK (("position" >= 0)),
    CONSTRAINT catalog_variant_weight_grams_check CHECK ((weight_grams >= 0)),
    CONSTRAINT variant_price_in_range CHECK (((price >= 0) AND (price <= '9007199254740991'::bigint)))
);
ALTER TABLE public.catalog_variant ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.catalog_variant_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.core_delivery (
    id bigint NOT NULL,
    handler character varying(255) NOT NULL,
    message_id uuid NOT NULL,
    status character varying(9) NOT NULL,
    failures integer NOT NULL,
    due_at timestamp with time zone NOT NULL,
    event_id bigint NOT NULL,
    endpoint_id bigint,
    CONSTRAINT core_delivery_failures_check CHECK ((failures >= 0))
);
ALTER TABLE public.core_delivery ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.core_delivery_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.core_deliveryattempt (
    id bigint NOT NULL,
    result character varying(500) NOT NULL,
    created_at timestamp with time zone NOT NULL,
    delivery_id bigint NOT NULL
);
ALTER TABLE public.core_deliveryattempt ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.core_deliveryattempt_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.core_event (
    id bigint NOT NULL,
    topic character varying(64) NOT NULL,
    payload jsonb NOT NULL,
    created_at timestamp with time zone NOT NULL,
    dispatched_at timestamp with time zone
);
ALTER TABLE public.core_event ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.core_event_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.core_formsubmission (
    token uuid NOT NULL,
    digest character varying(64) NOT NULL,
    location text NOT NULL,
    created_at timestamp with time zone NOT NULL
);
CREATE TABLE public.core_storedcurrency (
    id boolean NOT NULL,
    code character varying(3) NOT NULL
);
CREATE TABLE public.core_trackedupload (
    path character varying(100) NOT NULL,
    unused_since timestamp with time zone
);
CREATE TABLE public.core_webhookendpoint (
    id bigint NOT NULL,
    url character varying(2000) NOT NULL,
    topics character varying(64)[] NOT NULL,
    active boolean NOT NULL,
    secret character varying(100) NOT NULL
);
ALTER TABLE public.core_webhookendpoint ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.core_webhookendpoint_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.coupons_claim (
    id bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    customer_id bigint,
    coupon_id bigint NOT NULL
);
ALTER TABLE public.coupons_claim ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.coupons_claim_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.coupons_coupon (
    id bigint NOT NULL,
    code character varying(64) NOT NULL,
    amount_off bigint,
    percent_off numeric(5,2),
    min_subtotal bigint,
    starts_at timestamp with time zone,
    ends_at timestamp with time zone,
    quantity integer,
    issued integer NOT NULL,
    created_at timestamp with time zone NOT NULL,
    CONSTRAINT coupon_amount_or_percent CHECK ((((amount_off > 0) AND (amount_off IS NOT NULL) AND (percent_off IS NULL)) OR ((amount_off IS NULL) AND (percent_off > (0)::numeric) AND (percent_off IS NOT NULL) AND (percent_off <= (100)::numeric)))),
    CONSTRAINT coupon_ends_after_start CHECK ((ends_at > starts_at)),
    CONSTRAINT coupon_not_overissued CHECK ((issued <= quantity)),
    CONSTRAINT coupons_coupon_issued_check CHECK ((issued >= 0)),
    CONSTRAINT coupons_coupon_quantity_check CHECK ((quantity >= 0))
);
ALTER TABLE public.coupons_coupon ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.coupons_coupon_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.django_admin_log (
    id integer NOT NULL,
    action_time timestamp with time zone NOT NULL,
    object_id text,
    object_repr character varying(200) NOT NULL,
    action_flag smallint NOT NULL,
    change_message text NOT NULL,
    content_type_id integer,
    user_id bigint NOT NULL,
    CONSTRAINT django_admin_log_action_flag_check CHECK ((action_flag >= 0))
);
ALTER TABLE public.django_admin_log ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.django_admin_log_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.django_content_type (
    id integer NOT NULL,
    app_label character varying(100) NOT NULL,
    model character varying(100) NOT NULL
);
ALTER TABLE public.django_content_type ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.django_content_type_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.django_migrations (
    id bigint NOT NULL,
    app character varying(255) NOT NULL,
    name character varying(255) NOT NULL,
    applied timestamp with time zone NOT NULL
);
ALTER TABLE public.django_migrations ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.django_migrations_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.django_session (
    session_key character varying(40) NOT NULL,
    session_data text NOT NULL,
    expire_date timestamp with time zone NOT NULL
);
CREATE TABLE public.drops_entry (
    id bigint NOT NULL,
    address jsonb,
    shipping_method_id bigint,
    stage character varying(9) NOT NULL,
    reason character varying(500) NOT NULL,
    notify_at timestamp with time zone,
    wants_mail boolean NOT NULL,
    created_at timestamp with time zone NOT NULL,
    ticket character varying(24) NOT NULL,
    rank integer,
    removed_by character varying(254) DEFAULT ''::character varying NOT NULL,
    email_key text NOT NULL,
    phone_key text NOT NULL,
    address_key text NOT NULL,
    customer_id bigint,
    order_id bigint,
    variant_id bigint NOT NULL,
    raffle_id bigint NOT NULL,
    language character varying(15) DEFAULT ''::character varying NOT NULL,
    CONSTRAINT drops_entry_rank_check CHECK ((rank >= 0))
);
ALTER TABLE public.drops_entry ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.drops_entry_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.drops_place (
    id bigint NOT NULL,
    address jsonb,
    shipping_method_id bigint,
    stage character varying(9) NOT NULL,
    reason character varying(500) NOT NULL,
    notify_at timestamp with time zone,
    wants_mail boolean NOT NULL,
    created_at timestamp with time zone NOT NULL,
    customer_id bigint,
    order_id bigint,
    stock_id bigint NOT NULL,
    variant_id bigint NOT NULL,
    removed_by character varying(254) DEFAULT ''::character varying NOT NULL,
    language character varying(15) DEFAULT ''::character varying NOT NULL
);
ALTER TABLE public.drops_place ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.drops_place_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.drops_raffle (
    id bigint NOT NULL,
    entries_open_at timestamp with time zone NOT NULL,
    entries_close_at timestamp with time zone NOT NULL,
    pay_within_seconds integer NOT NULL,
    secret_seed character varying(64) NOT NULL,
    drawn_at timestamp with time zone,
    finished_at timestamp with time zone,
    product_id bigint NOT NULL,
    CONSTRAINT drops_raffle_pay_within_seconds_check CHECK ((pay_within_seconds >= 0)),
    CONSTRAINT raffle_closes_after_opening CHECK ((entries_close_at > entries_open_at))
);
ALTER TABLE public.drops_raffle ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.drops_raffle_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.drops_reminder (
    id bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    customer_id bigint NOT NULL,
    product_id bigint NOT NULL,
    language character varying(15) DEFAULT ''::character varying NOT NULL
);
ALTER TABLE public.drops_reminder ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.drops_reminder_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.inventory_appliedcount (
    id bigint NOT NULL,
    expected bigint NOT NULL,
    counted bigint NOT NULL,
    stock_id bigint NOT NULL
);
ALTER TABLE public.inventory_appliedcount ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.inventory_appliedcount_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.inventory_bulkadjustment (
    id bigint NOT NULL,
    cause character varying(300) NOT NULL,
    request_digest character varying(32) NOT NULL
);
ALTER TABLE public.inventory_bulkadjustment ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.inventory_bulkadjustment_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.inventory_ledgerentry (
    id bigint NOT NULL,
    operation character varying(8) NOT NULL,
    quantity bigint NOT NULL,
    cause character varying(300) NOT NULL,
    actor character varying(254) NOT NULL,
    reason character varying(500) NOT NULL,
    created_at timestamp with time zone NOT NULL,
    stock_id bigint NOT NULL
);
ALTER TABLE public.inventory_ledgerentry ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.inventory_ledgerentry_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.inventory_stock (
    id bigint NOT NULL,
    total bigint NOT NULL,
    reserved bigint NOT NULL,
    sold bigint NOT NULL,
    shipped bigint NOT NULL,
    waiting integer DEFAULT 0 NOT NULL,
    CONSTRAINT inventory_stock_waiting_check CHECK ((waiting >= 0)),
    CONSTRAINT stock_not_negative CHECK (((reserved >= 0) AND (shipped >= 0) AND (sold >= 0) AND (total >= 0))),
    CONSTRAINT stock_not_oversold CHECK ((total >= (reserved + sold))),
    CONSTRAINT stock_shipped_within_sold CHECK ((shipped <= sold))
);
ALTER TABLE public.inventory_stock ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.inventory_stock_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.likes_like (
    id bigint NOT NULL,
    target_type character varying(7) NOT NULL,
    target_id bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    user_id bigint NOT NULL
);
ALTER TABLE public.likes_like ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.likes_like_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.mfa_authenticator (
    id bigint NOT NULL,
    type character varying(20) NOT NULL,
    data jsonb NOT NULL,
    user_id bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    last_used_at timestamp with time zone
);
ALTER TABLE public.mfa_authenticator ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.mfa_authenticator_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.orders_cancellation (
    id bigint NOT NULL,
    request_id character varying(255) NOT NULL,
    request_digest character varying(32) NOT NULL,
    created_at timestamp with time zone NOT NULL,
    reason character varying(500) NOT NULL,
    order_id bigint NOT NULL
);
ALTER TABLE public.orders_cancellation ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.orders_cancellation_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.orders_cancellationline (
    id bigint NOT NULL,
    quantity integer NOT NULL,
    amount bigint NOT NULL,
    tax bigint NOT NULL,
    cancellation_id bigint NOT NULL,
    line_id bigint NOT NULL,
    CONSTRAINT orders_cancellationline_quantity_check CHECK ((quantity >= 0))
);
ALTER TABLE public.orders_cancellationline ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.orders_cancellationline_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.orders_cartline (
    id bigint NOT NULL,
    quantity integer NOT NULL,
    customer_id bigint NOT NULL,
    variant_id bigint NOT NULL,
    added_at timestamp with time zone,
    added_by character varying(32) DEFAULT ''::character varying NOT NULL,
    CONSTRAINT orders_cartline_quantity_check CHECK ((quantity >= 0))
);
ALTER TABLE public.orders_cartline ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.orders_cartline_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.orders_goodwillrefund (
    id bigint NOT NULL,
    request_id character varying(255) NOT NULL,
    request_digest character varying(32) NOT NULL,
    created_at timestamp with time zone NOT NULL,
    amount bigint NOT NULL,
    reason character varying(500) NOT NULL,
    order_id bigint NOT NULL
);
ALTER TABLE public.orders_goodwillrefund ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.orders_goodwillrefund_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.orders_movedorder (
    id bigint NOT NULL,
    announced boolean NOT NULL,
    order_id bigint NOT NULL,
    change_id bigint NOT NULL
);
ALTER TABLE public.orders_movedorder ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.orders_movedorder_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.orders_order (
    id bigint NOT NULL,
    email character varying(254) NOT NULL,
    request_id character varying(255) NOT NULL,
    request_digest character varying(32) NOT NULL,
    status character varying(9) NOT NULL,
    currency character varying(3) NOT NULL,
    subtotal bigint NOT NULL,
    discount bigint NOT NULL,
    shipping bigint NOT NULL,
    tax bigint NOT NULL,
    total bigint NOT NULL,
    tax_percent numeric(6,3) NOT NULL,
    tax_included boolean NOT NULL,
    coupon_code character varying(64) NOT NULL,
    address jsonb,
    shipping_method_name character varying(100) NOT NULL,
    tracking_number character varying(100) NOT NULL,
    created_at timestamp with time zone NOT NULL,
    updated_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    paid_at timestamp with time zone,
    coupon_claim_id bigint,
    customer_id bigint,
    metadata jsonb NOT NULL,
    note text NOT NULL,
    shipping_method_id bigint,
    tax_basis character varying(18) NOT NULL,
    needs_address boolean NOT NULL,
    origin character varying(11) NOT NULL,
    flag character varying(16) DEFAULT ''::character varying NOT NULL,
    language character varying(15) DEFAULT ''::character varying NOT NULL,
    terms_accepted_at timestamp with time zone,
    terms_version integer
);
ALTER TABLE public.orders_order ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.orders_order_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.orders_orderidentity (
    order_id bigint NOT NULL,
    email character varying(32) NOT NULL,
    phone character varying(32) NOT NULL,
    address character varying(32) NOT NULL
);
CREATE TABLE public.orders_orderline (
    id bigint NOT NULL,
    title character varying(255) NOT NULL,
    label text NOT NULL,
    sku character varying(255) NOT NULL,
    quantity integer NOT NULL,
    unit_price bigint NOT NULL,
    discount bigint NOT NULL,
    tax bigint NOT NULL,
    total bigint NOT NULL,
    order_id bigint NOT NULL,
    stock_id bigint,
    variant_id bigint NOT NULL,
    requires_shipping boolean NOT NULL,
    taxable boolean NOT NULL,
    weight_grams integer,
    turn_id uuid,
    cancelled_quantity integer DEFAULT 0 NOT NULL,
    returned_quantity integer DEFAULT 0 NOT NULL,
    shipped_quantity integer DEFAULT 0 NOT NULL,
    ships_on date,
    CONSTRAINT line_units_add_up CHECK (((returned_quantity <= shipped_quantity) AND (shipped_quantity <= (quantity - cancelled_quantity)))),
    CONSTRAINT orders_orderline_cancelled_quantity_check CHECK ((cancelled_quantity >= 0)),
    CONSTRAINT orders_orderline_quantity_check CHECK ((quantity >= 0)),
    CONSTRAINT orders_orderline_returned_quantity_check CHECK ((returned_quantity >= 0)),
    CONSTRAINT orders_orderline_shipped_quantity_check CHECK ((shipped_quantity >= 0)),
    CONSTRAINT orders_orderline_weight_grams_check CHECK ((weight_grams >= 0))
);
ALTER TABLE public.orders_orderline ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.orders_orderline_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.orders_pickbatch (
    id bigint NOT NULL,
    request_id uuid NOT NULL,
    candidates bigint[] NOT NULL,
    created_at timestamp with time zone NOT NULL
);
ALTER TABLE public.orders_pickbatch ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.orders_pickbatch_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.orders_pickedline (
    line_id bigint NOT NULL,
    picked_on date NOT NULL,
    changed boolean NOT NULL,
    batch_id bigint
);
CREATE TABLE public.orders_purchaselimit (
    id bigint NOT NULL,
    checked_at timestamp with time zone NOT NULL,
    customer_id bigint NOT NULL,
    product_id bigint NOT NULL
);
ALTER TABLE public.orders_purchaselimit ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.orders_purchaselimit_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.orders_replacement (
    id bigint NOT NULL,
    request_id character varying(255) NOT NULL,
    request_digest character varying(32) NOT NULL,
    created_at timestamp with time zone NOT NULL,
    reason character varying(500) NOT NULL,
    for_return_id bigint,
    new_order_id bigint NOT NULL,
    order_id bigint NOT NULL
);
ALTER TABLE public.orders_replacement ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.orders_replacement_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.orders_return (
    id bigint NOT NULL,
    request_id character varying(255) NOT NULL,
    request_digest character varying(32) NOT NULL,
    status character varying(9) NOT NULL,
    reason character varying(500) NOT NULL,
    amount bigint NOT NULL,
    restocked boolean NOT NULL,
    created_at timestamp with time zone NOT NULL,
    order_id bigint NOT NULL
);
ALTER TABLE public.orders_return ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.orders_return_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.orders_returnline (
    id bigint NOT NULL,
    quantity integer NOT NULL,
    amount bigint NOT NULL,
    tax bigint NOT NULL,
    line_id bigint NOT NULL,
    returned_in_id bigint NOT NULL,
    exchange_for_id bigint,
    CONSTRAINT orders_returnline_quantity_check CHECK ((quantity >= 0))
);
ALTER TABLE public.orders_returnline ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.orders_returnline_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.orders_savedaddress (
    customer_id bigint NOT NULL,
    address jsonb NOT NULL
);
CREATE TABLE public.orders_shipdatechange (
    id bigint NOT NULL,
    request_id character varying(255) NOT NULL,
    request_digest character varying(32) NOT NULL,
    previous date,
    ships_on date NOT NULL,
    notify boolean NOT NULL,
    message text NOT NULL,
    actor character varying(254) NOT NULL,
    order_count integer NOT NULL,
    created_at timestamp with time zone NOT NULL,
    finished_at timestamp with time zone,
    product_id bigint NOT NULL,
    CONSTRAINT orders_shipdatechange_order_count_check CHECK ((order_count >= 0))
);
ALTER TABLE public.orders_shipdatechange ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.orders_shipdatechange_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.orders_shipment (
    id bigint NOT NULL,
    request_id character varying(255) NOT NULL,
    request_digest character varying(32) NOT NULL,
    created_at timestamp with time zone NOT NULL,
    carrier character varying(50) NOT NULL,
    tracking_number character varying(100) NOT NULL,
    order_id bigint NOT NULL
);
ALTER TABLE public.orders_shipment ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.orders_shipment_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.orders_shipmentline (
    id bigint NOT NULL,
    quantity integer NOT NULL,
    line_id bigint NOT NULL,
    shipment_id bigint NOT NULL,
    CONSTRAINT orders_shipmentline_quantity_check CHECK ((quantity >= 0))
);
ALTER TABLE public.orders_shipmentline ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.orders_shipmentline_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.orders_shippingmethod (
    id bigint NOT NULL,
    name character varying(100) NOT NULL,
    countries character varying(2)[] NOT NULL,
    price bigint NOT NULL,
    free_above bigint,
    CONSTRAINT shipping_price_not_negative CHECK ((price >= 0))
);
ALTER TABLE public.orders_shippingmethod ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.orders_shippingmethod_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.orders_staffnote (
    id bigint NOT NULL,
    request_id character varying(255) NOT NULL,
    request_digest character varying(32) NOT NULL,
    created_at timestamp with time zone NOT NULL,
    author character varying(254) NOT NULL,
    text text NOT NULL,
    order_id bigint NOT NULL
);
ALTER TABLE public.orders_staffnote ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.orders_staffnote_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.orders_surcharge (
    id bigint NOT NULL,
    country character varying(2) NOT NULL,
    postal_from character varying(20) NOT NULL,
    postal_to character varying(20) NOT NULL,
    amount bigint NOT NULL,
    method_id bigint NOT NULL,
    CONSTRAINT surcharge_not_negative CHECK ((amount >= 0))
);
ALTER TABLE public.orders_surcharge ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.orders_surcharge_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.orders_swap (
    id bigint NOT NULL,
    request_id character varying(255) NOT NULL,
    request_digest character varying(32) NOT NULL,
    created_at timestamp with time zone NOT NULL,
    quantity integer NOT NULL,
    old_label text NOT NULL,
    new_label text NOT NULL,
    line_id bigint NOT NULL,
    old_variant_id bigint,
    order_id bigint NOT NULL,
    CONSTRAINT orders_swap_quantity_check CHECK ((quantity >= 0))
);
ALTER TABLE public.orders_swap ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.orders_swap_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.orders_taxrate (
    id bigint NOT NULL,
    country character varying(2) NOT NULL,
    percent numeric(6,3) NOT NULL,
    included boolean NOT NULL,
    on_shipping boolean NOT NULL,
    postal_prefix character varying(20) NOT NULL,
    region character varying(100) NOT NULL
);
ALTER TABLE public.orders_taxrate ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.orders_taxrate_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.orders_timelineentry (
    id bigint NOT NULL,
    actor character varying(254) NOT NULL,
    text text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    order_id bigint NOT NULL
);
ALTER TABLE public.orders_timelineentry ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.orders_timelineentry_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.orders_weightband (
    id bigint NOT NULL,
    up_to_grams integer NOT NULL,
    price bigint NOT NULL,
    method_id bigint NOT NULL,
    CONSTRAINT band_price_not_negative CHECK ((price >= 0)),
    CONSTRAINT orders_weightband_up_to_grams_check CHECK ((up_to_grams >= 0))
);
ALTER TABLE public.orders_weightband ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.orders_weightband_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.payments_dispute (
    id bigint NOT NULL,
    reference character varying(255) NOT NULL,
    status character varying(4) NOT NULL,
    reason text NOT NULL,
    amount bigint NOT NULL,
    withdrawn bigint NOT NULL,
    withdrawn_tax bigint NOT NULL,
    given_back bigint NOT NULL,
    given_back_tax bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    payment_id uuid NOT NULL
);
ALTER TABLE public.payments_dispute ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.payments_dispute_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.payments_moneyentry (
    id bigint NOT NULL,
    kind character varying(16) NOT NULL,
    amount bigint NOT NULL,
    booked_at timestamp with time zone NOT NULL,
    payment_id uuid NOT NULL,
    refund_id uuid,
    dispute_id bigint
);
ALTER TABLE public.payments_moneyentry ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.payments_moneyentry_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.payments_payment (
    id uuid NOT NULL,
    amount bigint NOT NULL,
    status character varying(10) NOT NULL,
    reference character varying(255) NOT NULL,
    failure_reason text NOT NULL,
    attention text NOT NULL,
    ask_at timestamp with time zone,
    created_at timestamp with time zone NOT NULL,
    subject bigint NOT NULL,
    gateway character varying(255) NOT NULL,
    currency character varying(3) NOT NULL,
    description character varying(255) NOT NULL,
    return_url text NOT NULL,
    redirect_url text NOT NULL,
    deadline timestamp with time zone NOT NULL,
    applied boolean NOT NULL,
    resume_details jsonb,
    retries integer DEFAULT 0 NOT NULL,
    settled_by_hand boolean DEFAULT false NOT NULL,
    CONSTRAINT payment_applied_if_succeeded CHECK (((NOT applied) OR ((status)::text = 'succeeded'::text))),
    CONSTRAINT payments_payment_retries_check CHECK ((retries >= 0))
);
CREATE TABLE public.payments_refund (
    id uuid NOT NULL,
    amount bigint NOT NULL,
    status character varying(10) NOT NULL,
    reference character varying(255) NOT NULL,
    failure_reason text NOT NULL,
    attention text NOT NULL,
    ask_at timestamp with time zone,
    created_at timestamp with time zone NOT NULL,
    tax bigint NOT NULL,
    cause character varying(64) NOT NULL,
    payment_id uuid NOT NULL,
    retries integer DEFAULT 0 NOT NULL,
    settled_by_hand boolean DEFAULT false NOT NULL,
    stopped boolean DEFAULT false NOT NULL,
    superseded boolean DEFAULT false NOT NULL,
    made_up bigint DEFAULT 0 NOT NULL,
    CONSTRAINT payments_refund_retries_check CHECK ((retries >= 0)),
    CONSTRAINT refund_above_zero CHECK ((amount > 0))
);
CREATE TABLE public.payments_sandboxcharge (
    id uuid NOT NULL,
    amount bigint NOT NULL,
    currency character varying(3) NOT NULL,
    token character varying(16) NOT NULL,
    known_at timestamp with time zone NOT NULL
);
CREATE TABLE public.payments_sandboxdispute (
    id bigint NOT NULL,
    amount bigint NOT NULL,
    state character varying(4) NOT NULL,
    charge_id uuid NOT NULL
);
ALTER TABLE public.payments_sandboxdispute ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.payments_sandboxdispute_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.payments_sandboxrefund (
    id uuid NOT NULL,
    amount bigint NOT NULL,
    charge_id uuid NOT NULL,
    outside boolean DEFAULT false NOT NULL,
    state character varying(9) DEFAULT 'succeeded'::character varying NOT NULL
);
CREATE TABLE public.privacy_erasure (
    id bigint NOT NULL,
    customer_ids bigint[] NOT NULL,
    order_ids bigint[] NOT NULL,
    actor character varying(254) NOT NULL,
    created_at timestamp with time zone NOT NULL,
    finished_at timestamp with time zone
);
ALTER TABLE public.privacy_erasure ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.privacy_erasure_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.shop_fileimport (
    id bigint NOT NULL,
    kind character varying(8) NOT NULL,
    name character varying(255) NOT NULL,
    content bytea NOT NULL,
    options jsonb NOT NULL,
    status character varying(9) NOT NULL,
    result jsonb NOT NULL,
    actor character varying(254) NOT NULL,
    claimed_until timestamp with time zone NOT NULL,
    attempts smallint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    uploaded_by_id bigint,
    CONSTRAINT shop_fileimport_attempts_check CHECK ((attempts >= 0))
);
ALTER TABLE public.shop_fileimport ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.shop_fileimport_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.waiting_room_outage (
    id boolean NOT NULL,
    began_at timestamp with time zone NOT NULL
);
CREATE TABLE public.waiting_room_turn (
    id uuid NOT NULL,
    reported_at timestamp with time zone NOT NULL,
    ends_at timestamp with time zone NOT NULL,
    stopped_at timestamp with time zone,
    used_at timestamp with time zone,
    customer_id bigint NOT NULL,
    product_id bigint NOT NULL
);
INSERT INTO public.account_emailaddress VALUES
	(1, 'owner@example.com', true, true, 1),
	(2, 'ann@example.com', true, true, 2),
	(3, 'ben@example.com', false, true, 3),
	(4, 'packer@example.com', true, true, 4),
	(5, 'cat@example.com', true, true, 5),
	(6, 'dan@example.com', true, true, 6),
	(7, 'eve@example.com', true, true, 7),
	(8, 'clerk@example.com', true, true, 8);
INSERT INTO public.accounts_apikey VALUES
	(1, 'Scanner', 'rck_XPy-Ua', '0d34c087a5cfff46713ca4425079b88ac3af3a3a3becf7a63065852d1ba32bb7', '2025-01-15 12:00:00.097987+00', NULL, 4);
INSERT INTO public.accounts_user VALUES
	(1, 'argon2$argon2id$v=19$m=19456,t=2,p=1$enNnVkY0cW1vS3RObTRHak4ySFJUMA$vSRiE0vNWbVZ/KPKFrUQQTovZZ3xqsrT1NrIyy+7K1M', NULL, true, 'owner@example.com', true, true, '2025-01-15 12:00:00+00', ''),
	(2, 'argon2$argon2id$v=19$m=19456,t=2,p=1$QnRVRXllRDJUcUs4MXFyaHNvTkpQUg$EuX49c49tnv+0QuYeHADjM6mtLfGsQ6AcViyJs5I+lM', NULL, false, 'ann@example.com', true, false, '2025-01-15 12:00:00.03305+00', ''),
	(3, 'argon2$argon2id$v=19$m=19456,t=2,p=1$ZnVPVnh0Vk9Danpqc3VYUHJTaVpCag$KirraK+cQz8z4WYKnTheFUaK03bTVRgnYhL+y++fXzE', NULL, false, 'ben@example.com', true, false, '2025-01-15 12:00:00.059321+00', ''),
	(4, 'argon2$argon2id$v=19$m=19456,t=2,p=1$N0NPTDlUNk5NWUY1bjU5R0JjVzZxZQ$vR7sCqJgnxlYmAqQs19Bw+nYvQ/vAIaQeFDLH6qP8jc', NULL, false, 'packer@example.com', true, true, '2025-01-15 12:00:00.075999+00', ''),
	(5, 'argon2$argon2id$v=19$m=19456,t=2,p=1$TUNHUE4zenpydXNIWE0zeHZ5VUU1aQ$foWA/XvobYWaLvG46HG4/b3ZS8k9Ht19PzMDVv/fYbU', NULL, false, 'cat@example.com', true, false, '2025-01-15 12:00:00.726144+00', ''),
	(6, 'argon2$argon2id$v=19$m=19456,t=2,p=1$OFd0Zlk1bkF5b2V3NEhYODJvY1VhWg$lXSk06vho9yKdRq//PWLfdjAzzsB5icnxZpk7198Fz8', NULL, false, 'dan@example.com', true, false, '2025-01-15 12:00:00.742878+00', ''),
	(7, 'argon2$argon2id$v=19$m=19456,t=2,p=1$WGJQMFpwdTduNFJ1NDk4bUZYMnZqSg$ukLF3E2Bpkakbfx7Oy2r0HOxiuMVeQN8tsPl33Ktw5I', NULL, false, 'eve@example.com', true, false, '2025-01-15 12:00:00.758496+00', ''),
	(8, 'argon2$argon2id$v=19$m=19456,t=2,p=1$YlkxQU5sUXZ6SGo0eXNUZnh6YnlDVA$MaKEKZPjIzbduh8XG7oXAjJKQkKi5W40k+hccS87bLU', NULL, false, 'clerk@example.com', true, true, '2025-01-15 12:00:00.773752+00', ''),
	(9, '!', '2025-01-15 12:00:01.054552+00', false, NULL, true, false, '2025-01-15 12:00:01.054552+00', '');
INSERT INTO public.accounts_user_groups VALUES
	(1, 4, 5);
INSERT INTO public.auth_group VALUES
	(1, 'Packer'),
	(2, 'Support'),
	(3, 'Merchandiser'),
	(4, 'Accountant'),
	(5, 'Warehouse');
INSERT INTO public.auth_group_permissions VALUES
	(1, 1, 21),
	(2, 1, 95),
	(3, 2, 4),
	(4, 2, 6),
	(5, 2, 8),
	(6, 2, 10),
	(7, 2, 12),
	(8, 2, 18),
	(9, 2, 20),
	(10, 2, 21),
	(11, 2, 27),
	(12, 2, 29),
	(13, 2, 43),
	(14, 2, 47),
	(15, 2, 55),
	(16, 2, 59),
	(17, 2, 71),
	(18, 2, 75),
	(19, 2, 79),
	(20, 2, 95),
	(21, 2, 103),
	(22, 3, 1),
	(23, 3, 2),
	(24, 3, 3),
	(25, 3, 4),
	(26, 3, 8),
	(27, 3, 12),
	(28, 3, 36),
	(29, 3, 37),
	(30, 3, 38),
	(31, 3, 39),
	(32, 3, 40),
	(33, 3, 41),
	(34, 3, 42),
	(35, 3, 43),
	(36, 3, 47),
	(37, 3, 51),
	(38, 3, 64),
	(39, 3, 65),
	(40, 3, 66),
	(41, 3, 67),
	(42, 3, 68),
	(43, 3, 69),
	(44, 3, 70),
	(45, 3, 71),
	(46, 3, 72),
	(47, 3, 73),
	(48, 3, 74),
	(49, 3, 75),
	(50, 3, 76),
	(51, 3, 77),
	(52, 3, 78),
	(53, 3, 79),
	(54, 3, 80),
	(55, 3, 81),
	(56, 3, 82),
	(57, 3, 83),
	(58, 3, 88),
	(59, 3, 89),
	(60, 3, 90),
	(61, 3, 91),
	(62, 3, 93),
	(63, 3, 95),
	(64, 3, 99),
	(65, 4, 33),
	(66, 4, 99),
	(67, 4, 43),
	(68, 4, 47),
	(69, 4, 16),
	(70, 4, 20),
	(71, 4, 55),
	(72, 4, 59),
	(73, 4, 29),
	(74, 4, 95),
	(75, 4, 63),
	(76, 5, 18),
	(77, 5, 20);
INSERT INTO public.auth_permission VALUES
	(1, 'Can add raffle', 5, 'add_raffle'),
	(2, 'Can change raffle', 5, 'change_raffle'),
	(3, 'Can delete raffle', 5, 'delete_raffle'),
	(4, 'Can view raffle', 5, 'view_raffle'),
	(5, 'Can add raffle entry', 6, 'add_entry'),
	(6, 'Can change raffle entry', 6, 'change_entry'),
	(7, 'Can delete raffle entry', 6, 'delete_entry'),
	(8, 'Can view raffle entry', 6, 'view_entry'),
	(9, 'Can add waitlist place', 8, 'add_place'),
	(10, 'Can change waitlist place', 8, 'change_place'),
	(11, 'Can delete waitlist place', 8, 'delete_place'),
	(12, 'Can view waitlist place', 8, 'view_place'),
	(13, 'Can add tax rate', 9, 'add_taxrate'),
	(14, 'Can change tax rate', 9, 'change_taxrate'),
	(15, 'Can delete tax rate', 9, 'delete_taxrate'),
	(16, 'Can view tax rate', 9, 'view_taxrate'),
	(17, 'Can add order', 10, 'add_order'),
	(18, 'Can change order', 10, 'change_order'),
	(19, 'Can delete order', 10, 'delete_order'),
	(20, 'Can view order', 10, 'view_order'),
	(21, 'Can pack and ship order', 10, 'fulfil_order'),
	(22, 'Can add order line', 11, 'add_orderline'),
	(23, 'Can change order line', 11, 'change_orderline'),
	(24, 'Can delete order line', 11, 'delete_orderline'),
	(25, 'Can view order line', 11, 'view_orderline'),
	(26, 'Can add return', 13, 'add_return'),
	(27, 'Can change return', 13, 'change_return'),
	(28, 'Can delete return', 13, 'delete_return'),
	(29, 'Can view return', 13, 'view_return'),
	(30, 'Can add shipping method', 15, 'add_shippingmethod'),
	(31, 'Can change shipping method', 15, 'change_shippingmethod'),
	(32, 'Can delete shipping method', 15, 'delete_shippingmethod'),
	(33, 'Can view shipping method', 15, 'view_shippingmethod'),
	(34, 'Can view branding', 34, 'view_branding'),
	(35, 'Can change branding', 34, 'change_branding'),
	(36, 'Can add page', 37, 'add_page'),
	(37, 'Can change page', 37, 'change_page'),
	(38, 'Can delete page', 37, 'delete_page'),
	(39, 'Can view page', 37, 'view_page'),
	(40, 'Can add coupon', 39, 'add_coupon'),
	(41, 'Can change coupon', 39, 'change_coupon'),
	(42, 'Can delete coupon', 39, 'delete_coupon'),
	(43, 'Can view coupon', 39, 'view_coupon'),
	(44, 'Can add claim', 40, 'add_claim'),
	(45, 'Can change claim', 40, 'change_claim'),
	(46, 'Can delete claim', 40, 'delete_claim'),
	(47, 'Can view claim', 40, 'view_claim'),
	(48, 'Can add like', 41, 'add_like'),
	(49, 'Can change like', 41, 'change_like'),
	(50, 'Can delete like', 41, 'delete_like'),
	(51, 'Can view like', 41, 'view_like'),
	(52, 'Can add payment', 43, 'add_payment'),
	(53, 'Can change payment', 43, 'change_payment'),
	(54, 'Can delete payment', 43, 'delete_payment'),
	(55, 'Can view payment', 43, 'view_payment'),
	(56, 'Can add refund', 44, 'add_refund'),
	(57, 'Can change refund', 44, 'change_refund'),
	(58, 'Can delete refund', 44, 'delete_refund'),
	(59, 'Can view refund', 44, 'view_refund'),
	(60, 'Can add money entry', 45, 'add_moneyentry'),
	(61, 'Can change money entry', 45, 'change_moneyentry'),
	(62, 'Can delete money entry', 45, 'delete_moneyentry'),
	(63, 'Can view money entry', 45, 'view_moneyentry'),
	(64, 'Can add brand', 51, 'add_brand'),
	(65, 'Can change brand', 51, 'change_brand'),
	(66, 'Can delete brand', 51, 'delete_brand'),
	(67, 'Can view brand', 51, 'view_brand'),
	(68, 'Can add product', 52, 'add_product'),
	(69, 'Can change product', 52, 'change_product'),
	(70, 'Can delete product', 52, 'delete_product'),
	(71, 'Can view product', 52, 'view_product'),
	(72, 'Can add product image', 53, 'add_productimage'),
	(73, 'Can change product image', 53, 'change_productimage'),
	(74, 'Can delete product image', 53, 'delete_productimage'),
	(75, 'Can view product image', 53, 'view_productimage'),
	(76, 'Can add variant', 54, 'add_variant'),
	(77, 'Can change variant', 54, 'change_variant'),
	(78, 'Can delete variant', 54, 'delete_variant'),
	(79, 'Can view variant', 54, 'view_variant'),
	(80, 'Can add early access', 55, 'add_earlyaccess'),
	(81, 'Can change early access', 55, 'change_earlyaccess'),
	(82, 'Can delete early access', 55, 'delete_earlyaccess'),
	(83, 'Can view early access', 55, 'view_earlyaccess'),
	(84, 'Can add early access pass', 56, 'add_earlyaccesspass'),
	(85, 'Can change early access pass', 56, 'change_earlyaccesspass'),
	(86, 'Can delete early access pass', 56, 'delete_earlyaccesspass'),
	(87, 'Can view early access pass', 56, 'view_earlyaccesspass'),
	(88, 'Can add collection', 57, 'add_collection'),
	(89, 'Can change collection', 57, 'change_collection'),
	(90, 'Can delete collection', 57, 'delete_collection'),
	(91, 'Can view collection', 57, 'view_collection'),
	(92, 'Can add stock', 59, 'add_stock'),
	(93, 'Can change stock', 59, 'change_stock'),
	(94, 'Can delete stock', 59, 'delete_stock'),
	(95, 'Can view stock', 59, 'view_stock'),
	(96, 'Can add ledger entry', 60, 'add_ledgerentry'),
	(97, 'Can change ledger entry', 60, 'change_ledgerentry'),
	(98, 'Can delete ledger entry', 60, 'delete_ledgerentry'),
	(99, 'Can view ledger entry', 60, 'view_ledgerentry'),
	(100, 'Can add user', 63, 'add_user');
INSERT INTO public.auth_permission VALUES
	(101, 'Can change user', 63, 'change_user'),
	(102, 'Can delete user', 63, 'delete_user'),
	(103, 'Can view user', 63, 'view_user'),
	(104, 'Can add API key', 64, 'add_apikey'),
	(105, 'Can change API key', 64, 'change_apikey'),
	(106, 'Can delete API key', 64, 'delete_apikey'),
	(107, 'Can view API key', 64, 'view_apikey'),
	(108, 'Can add delivery', 66, 'add_delivery'),
	(109, 'Can change delivery', 66, 'change_delivery'),
	(110, 'Can delete delivery', 66, 'delete_delivery'),
	(111, 'Can view delivery', 66, 'view_delivery'),
	(112, 'Can add webhook endpoint', 68, 'add_webhookendpoint'),
	(113, 'Can change webhook endpoint', 68, 'change_webhookendpoint'),
	(114, 'Can delete webhook endpoint', 68, 'delete_webhookendpoint'),
	(115, 'Can view webhook endpoint', 68, 'view_webhookendpoint'),
	(116, 'Can add event', 70, 'add_event'),
	(117, 'Can change event', 70, 'change_event'),
	(118, 'Can delete event', 70, 'delete_event'),
	(119, 'Can view event', 70, 'view_event'),
	(120, 'Can add log entry', 73, 'add_logentry'),
	(121, 'Can change log entry', 73, 'change_logentry'),
	(122, 'Can delete log entry', 73, 'delete_logentry'),
	(123, 'Can view log entry', 73, 'view_logentry'),
	(124, 'Can add permission', 74, 'add_permission'),
	(125, 'Can change permission', 74, 'change_permission'),
	(126, 'Can delete permission', 74, 'delete_permission'),
	(127, 'Can view permission', 74, 'view_permission'),
	(128, 'Can add group', 75, 'add_group'),
	(129, 'Can change group', 75, 'change_group'),
	(130, 'Can delete group', 75, 'delete_group'),
	(131, 'Can view group', 75, 'view_group'),
	(132, 'Can add content type', 76, 'add_contenttype'),
	(133, 'Can change content type', 76, 'change_contenttype'),
	(134, 'Can delete content type', 76, 'delete_contenttype'),
	(135, 'Can view content type', 76, 'view_contenttype'),
	(136, 'Can add session', 77, 'add_session'),
	(137, 'Can change session', 77, 'change_session'),
	(138, 'Can delete session', 77, 'delete_session'),
	(139, 'Can view session', 77, 'view_session'),
	(140, 'Can add email address', 78, 'add_emailaddress'),
	(141, 'Can change email address', 78, 'change_emailaddress'),
	(142, 'Can delete email address', 78, 'delete_emailaddress'),
	(143, 'Can view email address', 78, 'view_emailaddress'),
	(144, 'Can add email confirmation', 79, 'add_emailconfirmation'),
	(145, 'Can change email confirmation', 79, 'change_emailconfirmation'),
	(146, 'Can delete email confirmation', 79, 'delete_emailconfirmation'),
	(147, 'Can view email confirmation', 79, 'view_emailconfirmation'),
	(148, 'Can add authenticator', 80, 'add_authenticator'),
	(149, 'Can change authenticator', 80, 'change_authenticator'),
	(150, 'Can delete authenticator', 80, 'delete_authenticator'),
	(151, 'Can view authenticator', 80, 'view_authenticator');
INSERT INTO public.backoffice_staffrole VALUES
	(1, 'Packer', '["orders.fulfil_order", "inventory.view_stock"]', 1),
	(2, 'Support', '["orders.change_order", "orders.fulfil_order", "orders.change_return", "orders.view_order", "orders.view_return", "payments.view_payment", "payments.view_refund", "catalog.view_product", "catalog.view_variant", "catalog.view_productimage", "inventory.view_stock", "accounts.view_user", "coupons.view_coupon", "coupons.view_claim", "drops.view_raffle", "drops.view_entry", "drops.view_place", "drops.change_entry", "drops.change_place"]', 2),
	(3, 'Merchandiser', '["inventory.change_stock", "catalog.view_product", "catalog.add_product", "catalog.change_product", "catalog.delete_product", "catalog.view_variant", "catalog.add_variant", "catalog.change_variant", "catalog.delete_variant", "catalog.view_productimage", "catalog.add_productimage", "catalog.change_productimage", "catalog.delete_productimage", "catalog.view_brand", "catalog.add_brand", "catalog.change_brand", "catalog.delete_brand", "coupons.view_coupon", "coupons.add_coupon", "coupons.change_coupon", "coupons.delete_coupon", "drops.view_raffle", "drops.add_raffle", "drops.change_raffle", "drops.delete_raffle", "catalog.view_collection", "catalog.add_collection", "catalog.change_collection", "catalog.delete_collection", "branding.view_page", "branding.add_page", "branding.change_page", "branding.delete_page", "drops.view_entry", "drops.view_place", "catalog.view_earlyaccess", "catalog.add_earlyaccess", "catalog.change_earlyaccess", "catalog.delete_earlyaccess", "inventory.view_stock", "inventory.view_ledgerentry", "coupons.view_claim", "likes.view_like"]', 3),
	(4, 'Accountant', '["orders.view_order", "orders.view_return", "payments.view_payment", "payments.view_refund", "payments.view_moneyentry", "orders.view_taxrate", "orders.view_shippingmethod", "inventory.view_stock", "inventory.view_ledgerentry", "coupons.view_coupon", "coupons.view_claim"]', 4);
INSERT INTO public.branding_page VALUES
	(1, 'About', 'about', '<p>Text</p>', '', true, true, NULL, '2025-01-15 12:00:00.912869+00');
INSERT INTO public.catalog_brand VALUES
	(1, 'Acme', 1);
INSERT INTO public.catalog_collection VALUES
	(1, 'Winter', 'winter', '', true);
INSERT INTO public.catalog_collectionitem VALUES
	(1, 1, 1, 5);
INSERT INTO public.catalog_earlyaccess VALUES
	(1, '2025-01-15 12:00:01.030268+00', false, '{cat@example.com}', 'first', NULL, '2025-01-15 12:00:01.050509+00', 10, '2025-01-15 12:00:01.051218+00');
INSERT INTO public.catalog_product VALUES
	(2, 'zine', 'Zine', '', '', '', 'published', '[]', 0, NULL, NULL, false, NULL, NULL, 500, 'zine zine   zine ', '2025-01-15 12:00:00.129322+00', NULL, '', 1800, false, '{}', NULL, NULL, 86400, false, NULL),
	(3, 'print', 'Print', '', '', '', 'published', '[]', 0, NULL, NULL, false, NULL, 60, 9000, 'print print   print ', '2025-01-15 12:00:00.136302+00', NULL, '', 1800, false, '{}', NULL, NULL, 86400, false, NULL),
	(4, 'cap', 'The cap', '', '', '', 'published', '[]', 0, NULL, NULL, false, NULL, NULL, 1500, 'the cap cap   cap ', '2025-01-15 12:00:00.175238+00', NULL, '', 1800, false, '{}', NULL, NULL, 86400, false, NULL),
	(1, 'café-tee', 'Café Tee', '<p>Heavy cotton.</p>', '', '', 'published', '["Size"]', 2, NULL, NULL, false, 50, NULL, 2499, 'cafe tee cafe-tee   acme tee-m tee-l tee-gift  heavy cotton. ', '2025-01-15 12:00:00.100372+00', 1, '', 1800, false, '{}', NULL, NULL, 86400, false, NULL),
	(5, 'hoodie', 'Hoodie', '<p>Warm.</p>', '', '', 'published', '["Size"]', 0, NULL, NULL, false, NULL, NULL, 4000, 'hoodie hoodie   hood-s hood-m hood-l  warm. ', '2025-01-15 12:00:00.792974+00', NULL, '', 1800, false, '{}', NULL, NULL, 86400, false, NULL),
	(8, 'record', 'Record', '', '', '', 'published', '["Size"]', 0, NULL, NULL, false, NULL, NULL, 4000, 'record record   lp-1 ', '2025-01-15 12:00:00.819472+00', NULL, '', 1800, false, '{}', NULL, NULL, 86400, true, NULL),
	(9, 'beanie', 'Beanie', '', '', '', 'published', '["Size"]', 0, NULL, NULL, false, 1, NULL, 4000, 'beanie beanie   beanie-1 ', '2025-01-15 12:00:00.827285+00', NULL, '', 1800, false, '{address}', NULL, NULL, 86400, false, NULL),
	(6, 'sneaker', 'Sneaker', '', '', '', 'published', '["Size"]', 0, NULL, NULL, false, 1, NULL, 4000, 'sneaker sneaker   sneak-9 ', '2025-01-15 12:00:00.802357+00', NULL, '', 1800, false, '{address}', NULL, NULL, 86400, false, NULL),
	(7, 'figure', 'Figure', '', '', '', 'published', '["Size"]', 0, NULL, NULL, false, 1, NULL, 4000, 'figure figure   fig-1 ', '2025-01-15 12:00:00.811063+00', NULL, '', 1800, true, '{address}', NULL, NULL, 86400, false, NULL),
	(10, 'item-1', 'Item 1', '', '', '', 'published', '[]', 0, '2025-01-16 12:00:01.027336+00', NULL, false, NULL, NULL, 1000, 'item 1 item-1    ', '2025-01-15 12:00:01.027379+00', NULL, '', 1800, false, '{}', NULL, NULL, 86400, false, NULL);
INSERT INTO public.catalog_productimage VALUES
	(1, 'https://example.com/tee.png', '', 0, 1),
	(2, '/uploads/d0b48d6e1a813e18313c490cd16b75b7-30x40.jpg', 'Front', 0, 5);
INSERT INTO public.catalog_variant VALUES
	(1, '{"Size": "M"}', 'TEE-M', '', 2499, NULL, NULL, '', 1, NULL, 1, 1, true, true, '2027-01-02 17:57:07.461467+00'),
	(2, '{"Size": "L"}', 'TEE-L', '', 2499, NULL, NULL, '', 2, NULL, 1, 2, true, true, '2027-01-02 17:57:07.461467+00'),
	(3, '{"Size": "M, wrapped"}', 'TEE-GIFT', '', 2999, NULL, NULL, '', 3, NULL, 1, 1, true, true, '2027-01-02 17:57:07.474062+00'),
	(4, '{}', 'ZINE', '', 500, NULL, NULL, '', 1, NULL, 2, NULL, true, true, '2027-01-02 17:57:07.484722+00'),
	(5, '{}', 'PRINT', '', 9000, NULL, NULL, '', 1, NULL, 3, 3, true, true, '2027-01-02 17:57:07.492686+00'),
	(6, '{}', 'cap', '', 1500, NULL, NULL, '', 0, 7, 4, 4, true, true, '2027-01-02 17:57:07.529712+00'),
	(7, '{"Size": "S"}', 'HOOD-S', '', 4000, NULL, NULL, '', 1, NULL, 5, 5, true, true, '2027-01-02 17:57:08.150083+00'),
	(8, '{"Size": "M"}', 'HOOD-M', '', 4000, NULL, NULL, '', 2, NULL, 5, 6, true, true, '2027-01-02 17:57:08.150083+00'),
	(9, '{"Size": "L"}', 'HOOD-L', '', 4000, NULL, NULL, '', 3, NULL, 5, 7, true, true, '2027-01-02 17:57:08.150083+00'),
	(10, '{"Size": "9"}', 'SNEAK-9', '', 4000, NULL, NULL, '', 1, NULL, 6, 8, true, true, '2027-01-02 17:57:08.158518+00'),
	(11, '{"Size": "1"}', 'FIG-1', '', 4000, NULL, NULL, '', 1, NULL, 7, 9, true, true, '2027-01-02 17:57:08.167197+00'),
	(12, '{"Size": "1"}', 'LP-1', '', 4000, NULL, NULL, '', 1, NULL, 8, 10, true, true, '2027-01-02 17:57:08.175719+00'),
	(13, '{"Size": "1"}', 'BEANIE-1', '', 4000, NULL, NULL, '', 1, NULL, 9, 11, true, true, '2027-01-02 17:57:08.183248+00'),
	(14, '{}', '', '', 1000, NULL, NULL, '', 0, NULL, 10, 12, true, true, '2027-01-02 17:57:08.379901+00');
INSERT INTO public.core_delivery VALUES
	(1, 'orders.emails.tell_customer', 'c7fee2a0-6e19-49d6-b79b-84e1ce3ea6a2', 'delivered', 0, '2025-01-15 12:00:00.581856+00', 2, NULL),
	(2, 'orders.emails.tell_customer', 'dc114a54-ee70-48de-956d-eb203eb7c9b6', 'delivered', 0, '2025-01-15 12:00:00.581876+00', 3, NULL),
	(3, 'orders.emails.tell_customer', '4c12544b-316a-4e05-bfb0-67ffcb9c9481', 'delivered', 0, '2025-01-15 12:00:00.58189+00', 4, NULL),
	(4, 'orders.emails.tell_customer', '025d8856-cd93-43a1-a2dc-4dbcbd64f530', 'delivered', 0, '2025-01-15 12:00:00.581902+00', 5, NULL),
	(5, 'orders.emails.tell_customer', 'a128fb4a-bd3f-4264-b279-d3d0bdbb14a2', 'delivered', 0, '2025-01-15 12:00:00.581944+00', 6, NULL),
	(6, 'orders.emails.tell_customer', '7c1f958b-dcbe-4df8-8ce8-8901bcbae48a', 'delivered', 0, '2025-01-15 12:00:00.581958+00', 7, NULL),
	(7, 'orders.emails.tell_customer', '91997057-b54b-452d-84e4-b0f5cd478117', 'delivered', 0, '2025-01-15 12:00:00.581974+00', 8, NULL),
	(8, 'orders.emails.tell_customer', '3b074256-91fc-4ee9-ae50-5658b41f70af', 'delivered', 0, '2025-01-15 12:00:00.58199+00', 9, NULL),
	(9, 'orders.emails.tell_customer', '5d911c6c-a24a-4390-bdc4-38808cba2603', 'delivered', 0, '2025-01-15 12:00:00.582005+00', 11, NULL),
	(10, 'orders.emails.tell_customer', 'a86d7e79-bc8c-493a-9361-30bd049e23f5', 'delivered', 0, '2025-01-15 12:00:00.582021+00', 14, NULL),
	(11, 'orders.emails.tell_customer', '63c8db3b-ef09-4efd-85a6-3f9760edf764', 'delivered', 0, '2025-01-15 12:00:00.582033+00', 15, NULL),
	(12, 'orders.emails.tell_customer', 'a7e7ed0d-6c7c-4aa1-9dcb-7b85d5f277e0', 'delivered', 0, '2025-01-15 12:00:00.582043+00', 16, NULL),
	(13, 'orders.emails.tell_customer', '56342cdb-0054-4c9d-b20e-2deeaef9f056', 'delivered', 0, '2025-01-15 12:00:00.582054+00', 18, NULL),
	(14, 'orders.emails.tell_customer', '25954976-a348-473d-8290-48512dbf7b69', 'delivered', 0, '2025-01-15 12:00:00.582066+00', 22, NULL),
	(15, 'orders.emails.tell_customer', 'b95cdfb3-b49a-4539-86c9-3d481ba5df17', 'pending', 0, '2025-01-15 12:00:00.677509+00', 24, NULL);
INSERT INTO public.core_deliveryattempt VALUES
	(1, 'Handled.', '2025-01-15 12:00:00.594778+00', 1),
	(2, 'Handled.', '2025-01-15 12:00:00.602216+00', 2),
	(3, 'Handled.', '2025-01-15 12:00:00.608917+00', 3),
	(4, 'Handled.', '2025-01-15 12:00:00.614469+00', 4),
	(5, 'Handled.', '2025-01-15 12:00:00.619787+00', 5),
	(6, 'Handled.', '2025-01-15 12:00:00.625704+00', 6),
	(7, 'Handled.', '2025-01-15 12:00:00.629407+00', 7),
	(8, 'Handled.', '2025-01-15 12:00:00.634971+00', 8),
	(9, 'Handled.', '2025-01-15 12:00:00.640823+00', 9),
	(10, 'Handled.', '2025-01-15 12:00:00.645548+00', 10),
	(11, 'Handled.', '2025-01-15 12:00:00.649272+00', 11),
	(12, 'Handled.', '2025-01-15 12:00:00.653031+00', 12),
	(13, 'Handled.', '2025-01-15 12:00:00.656573+00', 13),
	(14, 'Handled.', '2025-01-15 12:00:00.660979+00', 14);
INSERT INTO public.core_event VALUES
	(1, 'order.placed', '{"order": 1, "total": 9148, "status": "pending", "currency": "USD"}', '2025-01-15 12:00:00.206765+00', '2025-01-15 12:00:00.583108+00'),
	(2, 'order.paid', '{"order": 1, "total": 9148, "status": "paid", "currency": "USD"}', '2025-01-15 12:00:00.431357+00', '2025-01-15 12:00:00.583108+00'),
	(3, 'order.shipped', '{"order": 1, "total": 9148, "status": "shipped", "carrier": "", "currency": "USD", "shipment": 1, "tracking_number": "TRACK-1"}', '2025-01-15 12:00:00.4379+00', '2025-01-15 12:00:00.583108+00'),
	(4, 'return.requested', '{"order": 1, "total": 9148, "amount": 2677, "return": 1, "status": "shipped", "currency": "USD", "refundable": 2677}', '2025-01-15 12:00:00.45014+00', '2025-01-15 12:00:00.583108+00'),
	(5, 'return.requested', '{"order": 1, "total": 9148, "amount": 2676, "return": 2, "status": "shipped", "currency": "USD", "refundable": 2676}', '2025-01-15 12:00:00.458862+00', '2025-01-15 12:00:00.583108+00'),
	(6, 'return.requested', '{"order": 1, "total": 9148, "amount": 2676, "return": 3, "status": "shipped", "currency": "USD", "refundable": 2676}', '2025-01-15 12:00:00.467201+00', '2025-01-15 12:00:00.583108+00'),
	(7, 'return.approved', '{"order": 1, "total": 9148, "amount": 2677, "return": 1, "status": "shipped", "currency": "USD", "refunded": 2677}', '2025-01-15 12:00:00.47892+00', '2025-01-15 12:00:00.583108+00'),
	(8, 'order.refunded', '{"order": 1, "total": 9148, "amount": 2677, "refund": "51083c9d-aead-424e-900e-222fa37ed51f", "status": "shipped", "currency": "USD"}', '2025-01-15 12:00:00.487791+00', '2025-01-15 12:00:00.583108+00'),
	(9, 'return.rejected', '{"order": 1, "total": 9148, "amount": 2676, "return": 2, "status": "shipped", "currency": "USD"}', '2025-01-15 12:00:00.491499+00', '2025-01-15 12:00:00.583108+00'),
	(10, 'order.placed', '{"order": 2, "total": 10100, "status": "pending", "currency": "USD"}', '2025-01-15 12:00:00.49842+00', '2025-01-15 12:00:00.583108+00'),
	(11, 'order.paid', '{"order": 2, "total": 10100, "status": "paid", "currency": "USD"}', '2025-01-15 12:00:00.505272+00', '2025-01-15 12:00:00.583108+00'),
	(12, 'order.packing', '{"order": 2, "total": 10100, "status": "packing", "currency": "USD"}', '2025-01-15 12:00:00.509655+00', '2025-01-15 12:00:00.583108+00'),
	(13, 'order.placed', '{"order": 3, "total": 10100, "status": "pending", "currency": "USD"}', '2025-01-15 12:00:00.516743+00', '2025-01-15 12:00:00.583108+00'),
	(14, 'order.paid', '{"order": 3, "total": 10100, "status": "paid", "currency": "USD"}', '2025-01-15 12:00:00.523183+00', '2025-01-15 12:00:00.583108+00'),
	(15, 'order.cancelled', '{"order": 3, "total": 10100, "status": "cancelled", "currency": "USD", "refunded": 10100}', '2025-01-15 12:00:00.530598+00', '2025-01-15 12:00:00.583108+00'),
	(16, 'order.refunded', '{"order": 3, "total": 10100, "amount": 10100, "refund": "d2ff2528-66ae-46c5-bd75-4dd478205937", "status": "cancelled", "currency": "USD"}', '2025-01-15 12:00:00.538961+00', '2025-01-15 12:00:00.583108+00'),
	(17, 'order.placed', '{"order": 4, "total": 10100, "status": "pending", "currency": "USD"}', '2025-01-15 12:00:00.545949+00', '2025-01-15 12:00:00.583108+00'),
	(18, 'order.cancelled', '{"order": 4, "total": 10100, "status": "cancelled", "currency": "USD", "refunded": 0}', '2025-01-15 12:00:00.548747+00', '2025-01-15 12:00:00.583108+00'),
	(19, 'order.placed', '{"order": 5, "total": 10100, "status": "pending", "currency": "USD"}', '2025-01-15 12:00:00.557187+00', '2025-01-15 12:00:00.583108+00'),
	(20, 'order.expired', '{"order": 5, "total": 10100, "status": "expired", "currency": "USD"}', '2025-01-15 12:00:00.560772+00', '2025-01-15 12:00:00.583108+00'),
	(21, 'order.placed', '{"order": 6, "total": 7721, "status": "pending", "currency": "USD"}', '2025-01-15 12:00:00.572983+00', '2025-01-15 12:00:00.583108+00'),
	(22, 'order.paid', '{"order": 6, "total": 7721, "status": "paid", "currency": "USD"}', '2025-01-15 12:00:00.579431+00', '2025-01-15 12:00:00.583108+00'),
	(23, 'order.placed', '{"order": 7, "total": 10100, "status": "pending", "currency": "USD"}', '2025-01-15 12:00:00.669121+00', '2025-01-15 12:00:00.677835+00'),
	(24, 'order.paid', '{"order": 7, "total": 10100, "status": "paid", "currency": "USD"}', '2025-01-15 12:00:00.675528+00', '2025-01-15 12:00:00.677835+00'),
	(25, 'order.placed', '{"order": 8, "total": 10100, "status": "pending", "currency": "USD"}', '2025-01-15 12:00:00.684165+00', NULL),
	(26, 'order.paid', '{"order": 8, "total": 10100, "status": "paid", "currency": "USD"}', '2025-01-15 12:00:00.690352+00', NULL),
	(27, 'order.placed', '{"order": 9, "total": 10100, "status": "pending", "currency": "USD"}', '2025-01-15 12:00:00.697344+00', NULL),
	(28, 'order.placed', '{"order": 10, "total": 10100, "status": "pending", "currency": "USD"}', '2025-01-15 12:00:00.707329+00', NULL),
	(29, 'raffle.drawn', '{"seed": "b42c238c38a4c634b5602b5118c3a150e193b6c46eb9d866a46e00c120aaa470", "raffle": 1, "entries": 3, "product": 6, "commitment": "f6b5b26d7f17309618a0c789160bc2f77e308f0873c62cf28d879111e02037bd"}', '2025-01-15 12:00:00.93128+00', NULL),
	(30, 'order.placed', '{"order": 11, "total": 5343, "status": "pending", "currency": "USD"}', '2025-01-15 12:00:00.939971+00', NULL),
	(31, 'offer.made', '{"id": 1, "order": 11, "origin": "raffle", "raffle": 1, "variant": 10, "expires_at": "2025-01-22T12:00:00.935836+00:00"}', '2025-01-15 12:00:00.942371+00', NULL),
	(32, 'stock.sold_out', '{"sku": "SNEAK-9", "product": 6, "variant": 10, "available": 0}', '2027-01-02 17:57:08.295111+00', NULL),
	(33, 'order.paid', '{"order": 11, "total": 5343, "status": "paid", "currency": "USD"}', '2025-01-15 12:00:00.95331+00', NULL),
	(34, 'raffle.finished', '{"raffle": 1, "product": 6}', '2025-01-15 12:00:00.958199+00', NULL),
	(35, 'order.placed', '{"order": 12, "total": 5343, "status": "pending", "currency": "USD"}', '2025-01-15 12:00:00.969556+00', NULL),
	(36, 'stock.sold_out', '{"sku": "LP-1", "product": 8, "variant": 12, "available": 0}', '2027-01-02 17:57:08.322072+00', NULL),
	(37, 'order.paid', '{"order": 12, "total": 5343, "status": "paid", "currency": "USD"}', '2025-01-15 12:00:00.975738+00', NULL),
	(38, 'order.cancelled', '{"order": 12, "total": 5343, "status": "cancelled", "currency": "USD", "refunded": 5343}', '2025-01-15 12:00:00.993927+00', NULL),
	(39, 'order.refunded', '{"order": 12, "total": 5343, "amount": 5343, "refund": "3e597ae8-063f-4720-ba7e-59de49483614", "status": "cancelled", "currency": "USD"}', '2025-01-15 12:00:01.001724+00', NULL),
	(40, 'order.placed', '{"order": 13, "total": 5343, "status": "pending", "currency": "USD"}', '2025-01-15 12:00:01.008435+00', NULL),
	(41, 'offer.made', '{"id": 1, "order": 13, "origin": "waitlist", "variant": 12, "expires_at": "2025-01-16T12:00:01.007260+00:00"}', '2025-01-15 12:00:01.01081+00', NULL),
	(42, 'order.placed', '{"order": 14, "total": 5343, "status": "pending", "currency": "USD"}', '2025-01-15 12:00:01.020033+00', NULL),
	(43, 'order.paid', '{"order": 14, "total": 5343, "status": "paid", "currency": "USD"}', '2025-01-15 12:00:01.026264+00', NULL),
	(44, 'early_access.updated', '{"units": null, "product": 10, "starts_at": "2025-01-15T12:00:01.030268+00:00"}', '2025-01-15 12:00:01.051827+00', NULL),
	(45, 'order.placed', '{"order": 15, "total": 5343, "status": "pending", "currency": "USD"}', '2025-01-15 12:00:01.059599+00', NULL),
	(46, 'order.paid', '{"order": 15, "total": 5343, "status": "paid", "currency": "USD"}', '2025-01-15 12:00:01.065989+00', NULL),
	(47, 'order.shipped', '{"order": 15, "total": 5343, "status": "shipped", "carrier": "", "currency": "USD", "shipment": 2, "tracking_number": "GUEST-1"}', '2025-01-15 12:00:01.070126+00', NULL),
	(48, 'order.placed', '{"order": 16, "total": 19623, "status": "pending", "currency": "USD"}', '2025-01-15 12:00:01.076214+00', NULL),
	(49, 'order.paid', '{"order": 16, "total": 19623, "status": "paid", "currency": "USD"}', '2025-01-15 12:00:01.082924+00', NULL),
	(50, 'order.packing', '{"order": 16, "total": 19623, "status": "packing", "currency": "USD"}', '2025-01-15 12:00:01.087627+00', NULL),
	(51, 'order.updated', '{"order": 16, "total": 19623, "change": "parcel", "status": "packing", "carrier": "", "currency": "USD", "shipment": 3, "tracking_number": "PART-1"}', '2025-01-15 12:00:01.089153+00', NULL),
	(52, 'order.updated', '{"order": 16, "total": 19623, "change": "parcel", "status": "packing", "carrier": "", "currency": "USD", "shipment": 4, "tracking_number": "PART-2"}', '2025-01-15 12:00:01.094075+00', NULL),
	(53, 'order.updated', '{"order": 16, "total": 19623, "amount": 4760, "change": "units_cancelled", "status": "packing", "currency": "USD", "cancellation": 1}', '2025-01-15 12:00:01.106308+00', NULL),
	(54, 'order.refunded', '{"order": 16, "total": 19623, "amount": 4760, "refund": "64b54c86-fb4e-4743-8b5e-a46cfc0e7a79", "status": "packing", "currency": "USD"}', '2025-01-15 12:00:01.114404+00', NULL),
	(55, 'order.refunded', '{"order": 16, "total": 19623, "amount": 300, "refund": "fb54ef3f-a38d-4eb3-b1e2-85c9977ba2fa", "status": "packing", "currency": "USD"}', '2025-01-15 12:00:01.131031+00', NULL),
	(56, 'order.placed', '{"order": 17, "total": 5343, "status": "pending", "currency": "USD"}', '2025-01-15 12:00:01.136384+00', NULL),
	(57, 'order.paid', '{"order": 17, "total": 5343, "status": "paid", "currency": "USD"}', '2025-01-15 12:00:01.143399+00', NULL),
	(58, 'order.shipped', '{"order": 17, "total": 5343, "status": "shipped", "carrier": "", "currency": "USD", "shipment": 5, "tracking_number": ""}', '2025-01-15 12:00:01.147578+00', NULL),
	(59, 'return.requested', '{"order": 17, "total": 5343, "amount": 0, "return": 4, "status": "shipped", "currency": "USD", "refundable": 0}', '2025-01-15 12:00:01.159516+00', NULL),
	(60, 'return.approved', '{"order": 17, "total": 5343, "amount": 0, "return": 4, "status": "shipped", "currency": "USD", "refunded": 0}', '2025-01-15 12:00:01.166318+00', NULL),
	(61, 'order.placed', '{"order": 18, "total": 0, "status": "pending", "currency": "USD"}', '2025-01-15 12:00:01.168254+00', NULL),
	(62, 'order.paid', '{"order": 18, "total": 0, "status": "paid", "currency": "USD"}', '2025-01-15 12:00:01.168731+00', NULL),
	(63, 'order.updated', '{"order": 17, "total": 5343, "change": "replacement", "status": "shipped", "currency": "USD", "replacement": 18}', '2025-01-15 12:00:01.169996+00', NULL),
	(64, 'order.shipped', '{"order": 18, "total": 0, "status": "shipped", "carrier": "", "currency": "USD", "shipment": 6, "tracking_number": ""}', '2025-01-15 12:00:01.177607+00', NULL),
	(65, 'order.placed', '{"order": 19, "total": 5343, "status": "pending", "currency": "USD"}', '2025-01-15 12:00:01.183384+00', NULL),
	(66, 'order.paid', '{"order": 19, "total": 5343, "status": "paid", "currency": "USD"}', '2025-01-15 12:00:01.190351+00', NULL),
	(67, 'order.shipped', '{"order": 19, "total": 5343, "status": "shipped", "carrier": "", "currency": "USD", "shipment": 7, "tracking_number": ""}', '2025-01-15 12:00:01.194773+00', NULL),
	(68, 'return.requested', '{"order": 19, "total": 5343, "amount": 0, "return": 5, "status": "shipped", "currency": "USD", "refundable": 0}', '2025-01-15 12:00:01.205065+00', NULL),
	(69, 'return.approved', '{"order": 19, "total": 5343, "amount": 0, "return": 5, "status": "shipped", "currency": "USD", "refunded": 0}', '2025-01-15 12:00:01.210886+00', NULL),
	(70, 'order.placed', '{"order": 20, "total": 0, "status": "pending", "currency": "USD"}', '2025-01-15 12:00:01.21287+00', NULL),
	(71, 'order.paid', '{"order": 20, "total": 0, "status": "paid", "currency": "USD"}', '2025-01-15 12:00:01.213282+00', NULL),
	(72, 'order.updated', '{"order": 19, "total": 5343, "change": "replacement", "status": "shipped", "currency": "USD", "replacement": 20}', '2025-01-15 12:00:01.214414+00', NULL),
	(73, 'order.placed', '{"order": 21, "total": 10103, "status": "pending", "currency": "USD"}', '2025-01-15 12:00:01.22252+00', NULL),
	(74, 'order.paid', '{"order": 21, "total": 10103, "status": "paid", "currency": "USD"}', '2025-01-15 12:00:01.229231+00', NULL),
	(75, 'order.shipped', '{"order": 21, "total": 10103, "status": "shipped", "carrier": "", "currency": "USD", "shipment": 8, "tracking_number": ""}', '2025-01-15 12:00:01.233611+00', NULL),
	(76, 'order.placed', '{"order": 22, "total": 0, "status": "pending", "currency": "USD"}', '2025-01-15 12:00:01.238258+00', NULL),
	(77, 'order.paid', '{"order": 22, "total": 0, "status": "paid", "currency": "USD"}', '2025-01-15 12:00:01.2387+00', NULL),
	(78, 'order.updated', '{"order": 21, "total": 10103, "change": "replacement", "status": "shipped", "currency": "USD", "replacement": 22}', '2025-01-15 12:00:01.239665+00', NULL),
	(79, 'order.shipped', '{"order": 22, "total": 0, "status": "shipped", "carrier": "", "currency": "USD", "shipment": 9, "tracking_number": ""}', '2025-01-15 12:00:01.244978+00', NULL),
	(80, 'order.placed', '{"order": 23, "total": 5343, "status": "pending", "currency": "USD"}', '2025-01-15 12:00:01.250451+00', NULL),
	(81, 'order.paid', '{"order": 23, "total": 5343, "status": "paid", "currency": "USD"}', '2025-01-15 12:00:01.257469+00', NULL),
	(82, 'order.shipped', '{"order": 23, "total": 5343, "status": "shipped", "carrier": "", "currency": "USD", "shipment": 10, "tracking_number": ""}', '2025-01-15 12:00:01.26214+00', NULL),
	(83, 'return.requested', '{"order": 23, "total": 5343, "amount": 0, "return": 6, "status": "shipped", "currency": "USD", "refundable": 0}', '2025-01-15 12:00:01.272252+00', NULL),
	(84, 'return.approved', '{"order": 23, "total": 5343, "amount": 0, "return": 6, "status": "shipped", "currency": "USD", "refunded": 0}', '2025-01-15 12:00:01.278248+00', NULL),
	(85, 'order.placed', '{"order": 24, "total": 0, "status": "pending", "currency": "USD"}', '2025-01-15 12:00:01.280166+00', NULL),
	(86, 'order.paid', '{"order": 24, "total": 0, "status": "paid", "currency": "USD"}', '2025-01-15 12:00:01.280627+00', NULL),
	(87, 'order.updated', '{"order": 23, "total": 5343, "change": "replacement", "status": "shipped", "currency": "USD", "replacement": 24}', '2025-01-15 12:00:01.281593+00', NULL),
	(88, 'order.shipped', '{"order": 24, "total": 0, "status": "shipped", "carrier": "", "currency": "USD", "shipment": 11, "tracking_number": ""}', '2025-01-15 12:00:01.288529+00', NULL),
	(89, 'order.placed', '{"order": 25, "total": 0, "status": "pending", "currency": "USD"}', '2025-01-15 12:00:01.293713+00', NULL),
	(90, 'order.paid', '{"order": 25, "total": 0, "status": "paid", "currency": "USD"}', '2025-01-15 12:00:01.294183+00', NULL),
	(91, 'order.updated', '{"order": 24, "total": 0, "change": "replacement", "status": "shipped", "currency": "USD", "replacement": 25}', '2025-01-15 12:00:01.295146+00', NULL),
	(92, 'order.shipped', '{"order": 25, "total": 0, "status": "shipped", "carrier": "", "currency": "USD", "shipment": 12, "tracking_number": ""}', '2025-01-15 12:00:01.30008+00', NULL),
	(93, 'order.placed', '{"order": 26, "total": 5343, "status": "pending", "currency": "USD"}', '2025-01-15 12:00:01.305581+00', NULL),
	(94, 'order.paid', '{"order": 26, "total": 5343, "status": "paid", "currency": "USD"}', '2025-01-15 12:00:01.312424+00', NULL),
	(95, 'order.shipped', '{"order": 26, "total": 5343, "status": "shipped", "carrier": "", "currency": "USD", "shipment": 13, "tracking_number": ""}', '2025-01-15 12:00:01.316701+00', NULL),
	(96, 'order.placed', '{"order": 27, "total": 0, "status": "pending", "currency": "USD"}', '2025-01-15 12:00:01.321596+00', NULL),
	(97, 'order.paid', '{"order": 27, "total": 0, "status": "paid", "currency": "USD"}', '2025-01-15 12:00:01.322197+00', NULL),
	(98, 'order.updated', '{"order": 26, "total": 5343, "change": "replacement", "status": "shipped", "currency": "USD", "replacement": 27}', '2025-01-15 12:00:01.323222+00', NULL),
	(99, 'order.placed', '{"order": 28, "total": 5343, "status": "pending", "currency": "USD"}', '2025-01-15 12:00:01.329111+00', NULL),
	(100, 'order.paid', '{"order": 28, "total": 5343, "status": "paid", "currency": "USD"}', '2025-01-15 12:00:01.336146+00', NULL);
INSERT INTO public.core_event VALUES
	(101, 'order.placed', '{"order": 29, "total": 5343, "status": "pending", "currency": "USD"}', '2025-01-15 12:00:01.342683+00', NULL),
	(102, 'order.paid', '{"order": 29, "total": 5343, "status": "paid", "currency": "USD"}', '2025-01-15 12:00:01.349383+00', NULL),
	(103, 'order.updated', '{"order": 28, "total": 5343, "amount": 500, "change": "outside_refund", "refund": "f6c5b3d0-70b8-4781-a0fc-da58a60ee34d", "status": "paid", "currency": "USD"}', '2025-01-15 12:00:01.36342+00', NULL),
	(104, 'order.refunded', '{"order": 28, "total": 5343, "amount": 500, "refund": "f6c5b3d0-70b8-4781-a0fc-da58a60ee34d", "status": "paid", "currency": "USD"}', '2025-01-15 12:00:01.365185+00', NULL),
	(105, 'order.disputed', '{"order": 29, "total": 5343, "amount": 5343, "reason": "", "status": "paid", "dispute": "sandbox_dispute_1", "currency": "USD"}', '2025-01-15 12:00:01.36947+00', NULL),
	(106, 'order.updated', '{"order": 29, "taken": 5343, "total": 5343, "change": "dispute", "status": "paid", "dispute": "sandbox_dispute_1", "currency": "USD", "dispute_status": "open"}', '2025-01-15 12:00:01.375039+00', NULL),
	(107, 'order.placed', '{"order": 30, "total": 5343, "status": "pending", "currency": "USD"}', '2025-01-15 12:00:01.380524+00', NULL),
	(108, 'order.paid', '{"order": 30, "total": 5343, "status": "paid", "currency": "USD"}', '2025-01-15 12:00:01.38749+00', NULL),
	(109, 'order.shipped', '{"order": 30, "total": 5343, "status": "shipped", "carrier": "", "currency": "USD", "shipment": 14, "tracking_number": "FILE-1"}', '2025-01-15 12:00:01.410618+00', NULL);
INSERT INTO public.core_storedcurrency VALUES
	(true, 'USD');
INSERT INTO public.core_trackedupload VALUES
	('/uploads/d0b48d6e1a813e18313c490cd16b75b7-30x40.jpg', NULL);
INSERT INTO public.core_webhookendpoint VALUES
	(1, 'https://erp.invalid/', '{order.paid}', false, 'whsec_9Q3qFPEMsz2iYau8Z2Yv6a0T0xJ1zFmed89cmxfCZjs=');
INSERT INTO public.coupons_claim VALUES
	(1, '2025-01-15 12:00:00.187578+00', 2, 1),
	(2, '2025-01-15 12:00:00.191538+00', 3, 1);
INSERT INTO public.coupons_coupon VALUES
	(1, 'TEN', NULL, 10.00, NULL, NULL, NULL, 5, 2, '2025-01-15 12:00:00.183439+00');
INSERT INTO public.django_content_type VALUES
	(1, 'shop', 'fileimport'),
	(2, 'backoffice', 'staffrole'),
	(3, 'backoffice', 'setupmark'),
	(4, 'privacy', 'erasure'),
	(5, 'drops', 'raffle'),
	(6, 'drops', 'entry'),
	(7, 'drops', 'reminder'),
	(8, 'drops', 'place'),
	(9, 'orders', 'taxrate'),
	(10, 'orders', 'order'),
	(11, 'orders', 'orderline'),
	(12, 'orders', 'purchaselimit'),
	(13, 'orders', 'return'),
	(14, 'orders', 'returnline'),
	(15, 'orders', 'shippingmethod'),
	(16, 'orders', 'timelineentry'),
	(17, 'orders', 'cartline'),
	(18, 'orders', 'pickbatch'),
	(19, 'orders', 'savedaddress'),
	(20, 'orders', 'surcharge'),
	(21, 'orders', 'weightband'),
	(22, 'orders', 'orderidentity'),
	(23, 'orders', 'cancellation'),
	(24, 'orders', 'cancellationline'),
	(25, 'orders', 'goodwillrefund'),
	(26, 'orders', 'replacement'),
	(27, 'orders', 'shipment'),
	(28, 'orders', 'shipmentline'),
	(29, 'orders', 'swap'),
	(30, 'orders', 'shipdatechange'),
	(31, 'orders', 'movedorder'),
	(32, 'orders', 'staffnote'),
	(33, 'orders', 'pickedline'),
	(34, 'branding', 'branding'),
	(35, 'branding', 'menulink'),
	(36, 'branding', 'termsversion'),
	(37, 'branding', 'page'),
	(38, 'branding', 'consent'),
	(39, 'coupons', 'coupon'),
	(40, 'coupons', 'claim'),
	(41, 'likes', 'like'),
	(42, 'payments', 'sandboxcharge'),
	(43, 'payments', 'payment'),
	(44, 'payments', 'refund'),
	(45, 'payments', 'moneyentry'),
	(46, 'payments', 'sandboxrefund'),
	(47, 'payments', 'dispute'),
	(48, 'payments', 'sandboxdispute'),
	(49, 'waiting_room', 'outage'),
	(50, 'waiting_room', 'turn'),
	(51, 'catalog', 'brand'),
	(52, 'catalog', 'product'),
	(53, 'catalog', 'productimage'),
	(54, 'catalog', 'variant'),
	(55, 'catalog', 'earlyaccess'),
	(56, 'catalog', 'earlyaccesspass'),
	(57, 'catalog', 'collection'),
	(58, 'catalog', 'collectionitem'),
	(59, 'inventory', 'stock'),
	(60, 'inventory', 'ledgerentry'),
	(61, 'inventory', 'appliedcount'),
	(62, 'inventory', 'bulkadjustment'),
	(63, 'accounts', 'user'),
	(64, 'accounts', 'apikey'),
	(65, 'accounts', 'confirmedelsewhere'),
	(66, 'core', 'delivery'),
	(67, 'core', 'storedcurrency'),
	(68, 'core', 'webhookendpoint'),
	(69, 'core', 'deliveryattempt'),
	(70, 'core', 'event'),
	(71, 'core', 'formsubmission'),
	(72, 'core', 'trackedupload'),
	(73, 'admin', 'logentry'),
	(74, 'auth', 'permission'),
	(75, 'auth', 'group'),
	(76, 'contenttypes', 'contenttype'),
	(77, 'sessions', 'session'),
	(78, 'account', 'emailaddress'),
	(79, 'account', 'emailconfirmation'),
	(80, 'mfa', 'authenticator');
INSERT INTO public.django_migrations VALUES
	(1, 'contenttypes', '0001_initial', '2027-01-02 17:57:03.619578+00'),
	(2, 'contenttypes', '0002_remove_content_type_name', '2027-01-02 17:57:03.622239+00'),
	(3, 'auth', '0001_initial', '2027-01-02 17:57:03.635497+00'),
	(4, 'auth', '0002_alter_permission_name_max_length', '2027-01-02 17:57:03.638008+00'),
	(5, 'auth', '0003_alter_user_email_max_length', '2027-01-02 17:57:03.640135+00'),
	(6, 'auth', '0004_alter_user_username_opts', '2027-01-02 17:57:03.642095+00'),
	(7, 'auth', '0005_alter_user_last_login_null', '2027-01-02 17:57:03.644251+00'),
	(8, 'auth', '0006_require_contenttypes_0002', '2027-01-02 17:57:03.64478+00'),
	(9, 'auth', '0007_alter_validators_add_error_messages', '2027-01-02 17:57:03.646715+00'),
	(10, 'auth', '0008_alter_user_username_max_length', '2027-01-02 17:57:03.648732+00'),
	(11, 'auth', '0009_alter_user_last_name_max_length', '2027-01-02 17:57:03.650681+00'),
	(12, 'auth', '0010_alter_group_name_max_length', '2027-01-02 17:57:03.653008+00'),
	(13, 'auth', '0011_update_proxy_permissions', '2027-01-02 17:57:03.655066+00'),
	(14, 'auth', '0012_alter_user_first_name_max_length', '2027-01-02 17:57:03.657274+00'),
	(15, 'accounts', '0001_initial', '2027-01-02 17:57:03.674829+00'),
	(16, 'account', '0001_initial', '2027-01-02 17:57:03.68509+00'),
	(17, 'account', '0002_email_max_length', '2027-01-02 17:57:03.689084+00'),
	(18, 'account', '0003_alter_emailaddress_create_unique_verified_email', '2027-01-02 17:57:03.696117+00'),
	(19, 'account', '0004_alter_emailaddress_drop_unique_email', '2027-01-02 17:57:03.702766+00'),
	(20, 'account', '0005_emailaddress_idx_upper_email', '2027-01-02 17:57:03.709035+00'),
	(21, 'account', '0006_emailaddress_lower', '2027-01-02 17:57:03.714054+00'),
	(22, 'account', '0007_emailaddress_idx_email', '2027-01-02 17:57:03.720733+00'),
	(23, 'account', '0008_emailaddress_unique_primary_email_fixup', '2027-01-02 17:57:03.726+00'),
	(24, 'account', '0009_emailaddress_unique_primary_email', '2027-01-02 17:57:03.729654+00'),
	(25, 'accounts', '0002_repair_addresses', '2027-01-02 17:57:03.736827+00'),
	(26, 'accounts', '0003_user_rehashed', '2027-01-02 17:57:03.742638+00'),
	(27, 'accounts', '0004_guests', '2027-01-02 17:57:03.746069+00'),
	(28, 'accounts', '0005_confirmed_elsewhere', '2027-01-02 17:57:03.750472+00'),
	(29, 'accounts', '0006_translated_names', '2027-01-02 17:57:03.772245+00'),
	(30, 'admin', '0001_initial', '2027-01-02 17:57:03.778957+00'),
	(31, 'admin', '0002_logentry_remove_auto_add', '2027-01-02 17:57:03.782103+00'),
	(32, 'admin', '0003_logentry_add_action_flag_choices', '2027-01-02 17:57:03.785373+00'),
	(33, 'inventory', '0001_initial', '2027-01-02 17:57:03.792958+00'),
	(34, 'coupons', '0001_initial', '2027-01-02 17:57:03.803312+00'),
	(35, 'catalog', '0001_initial', '2027-01-02 17:57:03.844373+00'),
	(36, 'orders', '0001_initial', '2027-01-02 17:57:04.085566+00'),
	(37, 'backoffice', '0001_initial', '2027-01-02 17:57:04.100862+00'),
	(38, 'backoffice', '0002_setup_marks', '2027-01-02 17:57:04.118373+00'),
	(39, 'branding', '0001_initial', '2027-01-02 17:57:04.125323+00'),
	(40, 'branding', '0002_pages', '2027-01-02 17:57:04.144568+00'),
	(41, 'inventory', '0002_who_gets_to_buy', '2027-01-02 17:57:04.148765+00'),
	(42, 'core', '0001_initial', '2027-01-02 17:57:04.169827+00'),
	(43, 'core', '0002_form_submission', '2027-01-02 17:57:04.171987+00'),
	(44, 'core', '0003_who_gets_to_buy', '2027-01-02 17:57:04.174239+00'),
	(45, 'catalog', '0002_forgiving_search', '2027-01-02 17:57:04.179275+00'),
	(46, 'catalog', '0003_guests', '2027-01-02 17:57:04.183642+00'),
	(47, 'catalog', '0004_shipping_and_tax', '2027-01-02 17:57:04.200094+00'),
	(48, 'catalog', '0005_who_gets_to_buy', '2027-01-02 17:57:04.227363+00'),
	(49, 'catalog', '0006_early_access', '2027-01-02 17:57:04.25819+00'),
	(50, 'catalog', '0007_after_the_sale', '2027-01-02 17:57:04.263634+00'),
	(51, 'catalog', '0008_warehouse', '2027-01-02 17:57:04.269751+00'),
	(52, 'catalog', '0009_stock_events', '2027-01-02 17:57:04.271148+00'),
	(53, 'catalog', '0010_early_access_updated_at', '2027-01-02 17:57:04.275014+00'),
	(54, 'catalog', '0011_collections', '2027-01-02 17:57:04.304255+00'),
	(55, 'catalog', '0012_translated_names', '2027-01-02 17:57:04.558522+00'),
	(56, 'core', '0004_translated_names', '2027-01-02 17:57:04.576028+00'),
	(57, 'core', '0005_tracked_upload', '2027-01-02 17:57:04.578895+00'),
	(58, 'coupons', '0002_translated_names', '2027-01-02 17:57:04.622347+00'),
	(59, 'orders', '0002_repair_addresses', '2027-01-02 17:57:04.641583+00'),
	(60, 'orders', '0003_fulfilment', '2027-01-02 17:57:04.667226+00'),
	(61, 'orders', '0004_guests', '2027-01-02 17:57:04.693792+00'),
	(62, 'orders', '0005_shipping_and_tax', '2027-01-02 17:57:04.7935+00'),
	(63, 'orders', '0006_turns', '2027-01-02 17:57:04.802335+00'),
	(64, 'orders', '0007_who_gets_to_buy', '2027-01-02 17:57:04.818995+00'),
	(65, 'orders', '0008_identities', '2027-01-02 17:57:04.964364+00'),
	(66, 'orders', '0009_after_the_sale', '2027-01-02 17:57:05.47552+00'),
	(67, 'orders', '0010_parcels_of_earlier_orders', '2027-01-02 17:57:05.479012+00'),
	(68, 'orders', '0011_ship_date_changes', '2027-01-02 17:57:05.540621+00'),
	(69, 'orders', '0012_order_search', '2027-01-02 17:57:05.610511+00'),
	(70, 'orders', '0013_picked_lines', '2027-01-02 17:57:05.635418+00'),
	(71, 'orders', '0014_languages', '2027-01-02 17:57:05.647619+00'),
	(72, 'orders', '0015_consent', '2027-01-02 17:57:05.670654+00'),
	(73, 'orders', '0016_translated_names', '2027-01-02 17:57:06.039721+00'),
	(74, 'drops', '0001_initial', '2027-01-02 17:57:06.450084+00'),
	(75, 'drops', '0002_removed_places', '2027-01-02 17:57:06.481761+00'),
	(76, 'drops', '0003_languages', '2027-01-02 17:57:06.529012+00'),
	(77, 'drops', '0004_translated_names', '2027-01-02 17:57:06.631859+00'),
	(78, 'inventory', '0003_warehouse', '2027-01-02 17:57:06.640981+00'),
	(79, 'inventory', '0004_translated_names', '2027-01-02 17:57:06.667071+00'),
	(80, 'likes', '0001_initial', '2027-01-02 17:57:06.830037+00'),
	(81, 'likes', '0002_translated_names', '2027-01-02 17:57:06.873474+00'),
	(82, 'mfa', '0001_initial', '2027-01-02 17:57:06.89502+00'),
	(83, 'mfa', '0002_authenticator_timestamps', '2027-01-02 17:57:06.911852+00'),
	(84, 'mfa', '0003_authenticator_type_uniq', '2027-01-02 17:57:06.938245+00'),
	(85, 'payments', '0001_initial', '2027-01-02 17:57:06.965522+00'),
	(86, 'payments', '0002_retries_and_settling_by_hand', '2027-01-02 17:57:06.979191+00'),
	(87, 'payments', '0003_refunds_dealt_with', '2027-01-02 17:57:07.003155+00'),
	(88, 'payments', '0004_after_the_sale', '2027-01-02 17:57:07.006172+00'),
	(89, 'payments', '0005_money_outside_the_shop', '2027-01-02 17:57:07.035922+00'),
	(90, 'payments', '0006_translated_names', '2027-01-02 17:57:07.065877+00'),
	(91, 'privacy', '0001_initial', '2027-01-02 17:57:07.068447+00'),
	(92, 'privacy', '0002_translated_names', '2027-01-02 17:57:07.071783+00'),
	(93, 'sessions', '0001_initial', '2027-01-02 17:57:07.074187+00'),
	(94, 'shop', '0001_initial', '2027-01-02 17:57:07.094534+00'),
	(95, 'shop', '0002_translated_names', '2027-01-02 17:57:07.22754+00'),
	(96, 'waiting_room', '0001_initial', '2027-01-02 17:57:07.249793+00');
INSERT INTO public.drops_entry VALUES
	(1, '{"city": "Berlin", "name": "Jo Roth", "line1": "Torstraße 1", "country": "DE", "postal_code": "10119"}', 1, 'offered', '', '2025-01-20 18:00:00.935836+00', true, '2025-01-15 12:00:00.920146+00', '5844468aae2d17028028c0a7', 1, '', 'cat@example.com', '', 'DE 10119 torstrasse1', 5, 11, 10, 1, 'en'),
	(2, '{"city": "Berlin", "name": "Jo Roth", "line1": "Torstraße 2", "country": "DE", "postal_code": "10119"}', 1, 'lost', '', '2025-01-15 12:00:00.957608+00', true, '2025-01-15 12:00:00.924637+00', '12e1c16963202907b8d18f76', 2, '', 'dan@example.com', '', 'DE 10119 torstrasse2', 6, NULL, 10, 1, 'en'),
	(3, '{"city": "Berlin", "name": "Jo Roth", "line1": "Torstraße 3", "country": "DE", "postal_code": "10119"}', 1, 'lost', '', '2025-01-15 12:00:00.957608+00', true, '2025-01-15 12:00:00.928501+00', '89f099dba8ad0e46c75d4f28', 3, '', 'eve@example.com', '', 'DE 10119 torstrasse3', 7, NULL, 10, 1, 'en'),
	(4, '{"city": "Berlin", "name": "Jo Roth", "line1": "Torstraße 1", "country": "DE", "postal_code": "10119"}', 1, 'waiting', '', NULL, true, '2025-01-15 12:00:00.964943+00', 'c046cdd235fbbb666331a3ac', NULL, '', 'cat@example.com', '', 'DE 10119 torstrasse1', 5, NULL, 11, 2, 'en');
INSERT INTO public.drops_place VALUES
	(2, '{"city": "Berlin", "name": "Jo Roth", "line1": "Torstraße 1", "country": "DE", "postal_code": "10119"}', 1, 'waiting', '', NULL, true, '2025-01-15 12:00:00.98625+00', 7, NULL, 10, 12, '', 'en'),
	(1, '{"city": "Berlin", "name": "Jo Roth", "line1": "Torstraße 1", "country": "DE", "postal_code": "10119"}', 1, 'offered', '', '2025-01-16 06:00:01.00726+00', true, '2025-01-15 12:00:00.981017+00', 6, 13, 10, 12, '', 'en');
INSERT INTO public.drops_raffle VALUES
	(1, '2025-01-15 11:00:00.913928+00', '2025-01-15 12:00:00.92901+00', 604800, 'b42c238c38a4c634b5602b5118c3a150e193b6c46eb9d866a46e00c120aaa470', '2025-01-15 12:00:00.930964+00', '2025-01-15 12:00:00.957608+00', 6),
	(2, '2025-01-15 11:00:00.960022+00', '2025-01-15 13:00:00.960022+00', 7200, '58a397edafd91cc50c3399e05d669db65f00f9787d1b2db3ceda29023dd5a00e', NULL, NULL, 7);
INSERT INTO public.drops_reminder VALUES
	(1, '2025-01-15 12:00:01.052912+00', 6, 10, 'en');
INSERT INTO public.inventory_appliedcount VALUES
	(1, 29, 28, 7);
INSERT INTO public.inventory_ledgerentry VALUES
	(1, 'adjust', 60, 'opening', 'owner@example.com', 'Opening stock', '2025-01-15 12:00:00.108401+00', 1),
	(2, 'adjust', 60, 'opening', 'owner@example.com', 'Opening stock', '2025-01-15 12:00:00.108417+00', 2),
	(3, 'adjust', 3, 'opening', 'owner@example.com', 'Opening stock', '2025-01-15 12:00:00.140389+00', 3),
	(4, 'adjust', 5, 'adjustment:11d4410560795d39e5fb1c65cefcaa12', 'owner@example.com', 'Found a box', '2025-01-15 12:00:00.14575+00', 2),
	(5, 'adjust', 7, 'import:5d8e0f24201f4f5aaa0cb22fc8cafd1b', 'owner@example.com', 'Product import', '2025-01-15 12:00:00.177487+00', 4),
	(6, 'reserve', 3, 'order:1', 'customer', '', '2025-01-15 12:00:00.20729+00', 1),
	(7, 'confirm', 3, 'order:1', 'gateway', '', '2025-01-15 12:00:00.43215+00', 1),
	(8, 'ship', 3, 'shipment:1', 'staff', '', '2025-01-15 12:00:00.438166+00', 1),
	(9, 'restock', 1, 'return:1', 'owner@example.com', '', '2025-01-15 12:00:00.47918+00', 1),
	(10, 'reserve', 3, 'order:2', 'customer', '', '2025-01-15 12:00:00.498707+00', 1),
	(11, 'confirm', 3, 'order:2', 'gateway', '', '2025-01-15 12:00:00.505738+00', 1),
	(12, 'reserve', 3, 'order:3', 'customer', '', '2025-01-15 12:00:00.517026+00', 1),
	(13, 'confirm', 3, 'order:3', 'gateway', '', '2025-01-15 12:00:00.523657+00', 1),
	(14, 'unsell', 3, 'order:3', 'customer', '', '2025-01-15 12:00:00.531758+00', 1),
	(15, 'reserve', 3, 'order:4', 'customer', '', '2025-01-15 12:00:00.546231+00', 1),
	(16, 'release', 3, 'order:4', 'customer', '', '2025-01-15 12:00:00.550389+00', 1),
	(17, 'reserve', 3, 'order:5', 'customer', '', '2025-01-15 12:00:00.557464+00', 1),
	(18, 'release', 3, 'order:5', 'system', '', '2025-01-15 12:00:00.561252+00', 1),
	(19, 'reserve', 2, 'order:6', 'customer', '', '2025-01-15 12:00:00.57325+00', 1),
	(20, 'confirm', 2, 'order:6', 'gateway', '', '2025-01-15 12:00:00.5799+00', 1),
	(21, 'reserve', 3, 'order:7', 'customer', '', '2025-01-15 12:00:00.669405+00', 1),
	(22, 'confirm', 3, 'order:7', 'gateway', '', '2025-01-15 12:00:00.675998+00', 1),
	(23, 'reserve', 3, 'order:8', 'customer', '', '2025-01-15 12:00:00.684445+00', 1),
	(24, 'confirm', 3, 'order:8', 'gateway', '', '2025-01-15 12:00:00.690814+00', 1),
	(25, 'reserve', 3, 'order:9', 'customer', '', '2025-01-15 12:00:00.697614+00', 1),
	(26, 'reserve', 3, 'order:10', 'customer', '', '2025-01-15 12:00:00.7076+00', 1),
	(27, 'adjust', 30, 'opening', 'owner@example.com', 'Opening stock', '2025-01-15 12:00:00.797391+00', 5),
	(28, 'adjust', 30, 'opening', 'owner@example.com', 'Opening stock', '2025-01-15 12:00:00.797405+00', 6),
	(29, 'adjust', 30, 'opening', 'owner@example.com', 'Opening stock', '2025-01-15 12:00:00.797413+00', 7),
	(30, 'adjust', 1, 'opening', 'owner@example.com', 'Opening stock', '2025-01-15 12:00:00.806249+00', 8),
	(31, 'adjust', 2, 'opening', 'owner@example.com', 'Opening stock', '2025-01-15 12:00:00.814967+00', 9),
	(32, 'adjust', 1, 'opening', 'owner@example.com', 'Opening stock', '2025-01-15 12:00:00.823472+00', 10),
	(33, 'adjust', 9, 'opening', 'owner@example.com', 'Opening stock', '2025-01-15 12:00:00.830997+00', 11),
	(34, 'reserve', 1, 'order:11', 'system', '', '2025-01-15 12:00:00.942643+00', 8),
	(35, 'confirm', 1, 'order:11', 'gateway', '', '2025-01-15 12:00:00.953761+00', 8),
	(36, 'reserve', 1, 'order:12', 'customer', '', '2025-01-15 12:00:00.969796+00', 10),
	(37, 'confirm', 1, 'order:12', 'gateway', '', '2025-01-15 12:00:00.976196+00', 10),
	(38, 'unsell', 1, 'order:12', 'customer', '', '2025-01-15 12:00:00.994922+00', 10),
	(39, 'reserve', 1, 'order:13', 'system', '', '2025-01-15 12:00:01.011076+00', 10),
	(40, 'reserve', 1, 'order:14', 'customer', '', '2025-01-15 12:00:01.020451+00', 11),
	(41, 'confirm', 1, 'order:14', 'gateway', '', '2025-01-15 12:00:01.026708+00', 11),
	(42, 'adjust', 10, 'test', 'test', 'Opening stock', '2025-01-15 12:00:01.028061+00', 12),
	(43, 'reserve', 1, 'order:15', 'customer', '', '2025-01-15 12:00:01.059959+00', 6),
	(44, 'confirm', 1, 'order:15', 'gateway', '', '2025-01-15 12:00:01.066454+00', 6),
	(45, 'ship', 1, 'shipment:2', 'staff', '', '2025-01-15 12:00:01.070351+00', 6),
	(46, 'reserve', 4, 'order:16', 'customer', '', '2025-01-15 12:00:01.07649+00', 6),
	(47, 'confirm', 4, 'order:16', 'gateway', '', '2025-01-15 12:00:01.083431+00', 6),
	(48, 'ship', 1, 'shipment:3', 'staff', '', '2025-01-15 12:00:01.089392+00', 6),
	(49, 'ship', 1, 'shipment:4', 'staff', '', '2025-01-15 12:00:01.094337+00', 6),
	(50, 'unsell', 1, 'cancellation:1', 'staff', '', '2025-01-15 12:00:01.106599+00', 6),
	(51, 'reserve', 1, 'order:17', 'customer', '', '2025-01-15 12:00:01.136689+00', 6),
	(52, 'confirm', 1, 'order:17', 'gateway', '', '2025-01-15 12:00:01.143907+00', 6),
	(53, 'ship', 1, 'shipment:5', 'staff', '', '2025-01-15 12:00:01.14782+00', 6),
	(54, 'restock', 1, 'replacement:1', 'staff', '', '2025-01-15 12:00:01.170396+00', 6),
	(55, 'reserve', 1, 'replacement:1', 'staff', '', '2025-01-15 12:00:01.170869+00', 7),
	(56, 'confirm', 1, 'replacement:1', 'staff', '', '2025-01-15 12:00:01.17115+00', 7),
	(57, 'ship', 1, 'shipment:6', 'staff', '', '2025-01-15 12:00:01.177866+00', 7),
	(58, 'reserve', 1, 'order:19', 'customer', '', '2025-01-15 12:00:01.183653+00', 6),
	(59, 'confirm', 1, 'order:19', 'gateway', '', '2025-01-15 12:00:01.190829+00', 6),
	(60, 'ship', 1, 'shipment:7', 'staff', '', '2025-01-15 12:00:01.195021+00', 6),
	(61, 'restock', 1, 'replacement:2', 'staff', '', '2025-01-15 12:00:01.214799+00', 6),
	(62, 'reserve', 1, 'replacement:2', 'staff', '', '2025-01-15 12:00:01.215226+00', 5),
	(63, 'confirm', 1, 'replacement:2', 'staff', '', '2025-01-15 12:00:01.215481+00', 5),
	(64, 'reserve', 2, 'order:21', 'customer', '', '2025-01-15 12:00:01.222788+00', 6),
	(65, 'confirm', 2, 'order:21', 'gateway', '', '2025-01-15 12:00:01.229704+00', 6),
	(66, 'ship', 2, 'shipment:8', 'staff', '', '2025-01-15 12:00:01.233865+00', 6),
	(67, 'reserve', 1, 'replacement:3', 'staff', '', '2025-01-15 12:00:01.240061+00', 6),
	(68, 'confirm', 1, 'replacement:3', 'staff', '', '2025-01-15 12:00:01.240487+00', 6),
	(69, 'ship', 1, 'shipment:9', 'staff', '', '2025-01-15 12:00:01.245218+00', 6),
	(70, 'reserve', 1, 'order:23', 'customer', '', '2025-01-15 12:00:01.250714+00', 5),
	(71, 'confirm', 1, 'order:23', 'gateway', '', '2025-01-15 12:00:01.257981+00', 5),
	(72, 'ship', 1, 'shipment:10', 'staff', '', '2025-01-15 12:00:01.262399+00', 5),
	(73, 'restock', 1, 'replacement:4', 'staff', '', '2025-01-15 12:00:01.282139+00', 5),
	(74, 'reserve', 1, 'replacement:4', 'staff', '', '2025-01-15 12:00:01.282587+00', 6),
	(75, 'confirm', 1, 'replacement:4', 'staff', '', '2025-01-15 12:00:01.282857+00', 6),
	(76, 'ship', 1, 'shipment:11', 'staff', '', '2025-01-15 12:00:01.28879+00', 6),
	(77, 'reserve', 1, 'replacement:5', 'staff', '', '2025-01-15 12:00:01.295536+00', 6),
	(78, 'confirm', 1, 'replacement:5', 'staff', '', '2025-01-15 12:00:01.295925+00', 6),
	(79, 'ship', 1, 'shipment:12', 'staff', '', '2025-01-15 12:00:01.300302+00', 6),
	(80, 'reserve', 1, 'order:26', 'customer', '', '2025-01-15 12:00:01.305828+00', 5),
	(81, 'confirm', 1, 'order:26', 'gateway', '', '2025-01-15 12:00:01.312952+00', 5),
	(82, 'ship', 1, 'shipment:13', 'staff', '', '2025-01-15 12:00:01.316946+00', 5),
	(83, 'reserve', 1, 'order:28', 'customer', '', '2025-01-15 12:00:01.329376+00', 7),
	(84, 'confirm', 1, 'order:28', 'gateway', '', '2025-01-15 12:00:01.336666+00', 7),
	(85, 'reserve', 1, 'order:29', 'customer', '', '2025-01-15 12:00:01.342951+00', 7),
	(86, 'confirm', 1, 'order:29', 'gateway', '', '2025-01-15 12:00:01.349876+00', 7),
	(87, 'reserve', 1, 'order:30', 'customer', '', '2025-01-15 12:00:01.380799+00', 5),
	(88, 'confirm', 1, 'order:30', 'gateway', '', '2025-01-15 12:00:01.387995+00', 5),
	(89, 'ship', 1, 'shipment:14', 'owner@example.com', '', '2025-01-15 12:00:01.410895+00', 5),
	(90, 'adjust', -1, 'count:73b5893cb7434ef982aae926ee0a222f', 'owner@example.com', 'Stock-take', '2025-01-15 12:00:01.439403+00', 7);
INSERT INTO public.inventory_stock VALUES
	(3, 3, 0, 0, 0, 0),
	(2, 65, 0, 0, 0, 0),
	(4, 7, 0, 0, 0, 0),
	(1, 60, 6, 13, 2, 0),
	(9, 2, 0, 0, 0, 0),
	(8, 1, 0, 1, 0, 0),
	(10, 1, 1, 0, 0, 1),
	(11, 9, 0, 1, 0, 0),
	(12, 10, 0, 0, 0, 0),
	(6, 30, 0, 9, 8, 0),
	(5, 30, 0, 3, 2, 0),
	(7, 29, 0, 3, 1, 0);
INSERT INTO public.likes_like VALUES
	(1, 'product', 1, '2025-01-15 12:00:00.189443+00', 2),
	(2, 'product', 1, '2025-01-15 12:00:00.193112+00', 3),
	(3, 'brand', 1, '2025-01-15 12:00:00.1945+00', 2);
INSERT INTO public.mfa_authenticator VALUES
	(1, 'totp', '{"secret": "NQ6EBFELQ4RYDBKUOFVX3FZCM4RZR4FY"}', 8, '2025-01-15 12:00:00.789603+00', NULL),
	(2, 'recovery_codes', '{"seed": "d9113aeccecf7d6e19fec68bac4c3614d7901dfea5cca81192cfdaf7e6e2c9b069c28516705e1561", "used_mask": 0}', 8, '2025-01-15 12:00:00.791302+00', NULL);
INSERT INTO public.orders_cancellation VALUES
	(1, 'one-less', '24ee560a22520feabd7339cc69db36c1', '2025-01-15 12:00:01.096887+00', '', 16);
INSERT INTO public.orders_cancellationline VALUES
	(1, 1, 4760, 760, 1, 25);
INSERT INTO public.orders_cartline VALUES
	(2, 2, 2, 2, NULL, '');
INSERT INTO public.orders_goodwillrefund VALUES
	(1, 'late', '4306d2d8ee05b543cecb18c0e7edcebe', '2025-01-15 12:00:01.117868+00', 300, 'Late', 16);
INSERT INTO public.orders_order VALUES
	(1, 'ann@example.com', 'shipped', 'c8037790bf667b3f2cc87e81b47aa66d', 'shipped', 'USD', 7997, 800, 490, 1461, 9148, 19.000, false, 'TEN', '{"city": "Berlin", "name": "Zoë Buyer", "line1": "1 High Street", "country": "DE"}', 'Post', 'TRACK-1', '2025-01-15 12:00:00.201902+00', '2025-01-15 12:00:00.49085+00', '2124-12-22 12:00:00.201902+00', '2025-01-15 12:00:00.430013+00', 1, 2, '{}', '', 1, 'goods_and_shipping', false, '', '', 'en', NULL, NULL),
	(2, 'ann@example.com', 'packing', '5fd674db533fe0bc9b1cd695b8b1ecff', 'packing', 'USD', 7997, 0, 490, 1613, 10100, 19.000, false, '', '{"city": "Berlin", "name": "Zoë Buyer", "line1": "1 High Street", "country": "DE"}', 'Post', '', '2025-01-15 12:00:00.495651+00', '2025-01-15 12:00:00.508976+00', '2124-12-22 12:00:00.495651+00', '2025-01-15 12:00:00.504635+00', NULL, 2, '{}', '', 1, 'goods_and_shipping', false, '', '', 'en', NULL, NULL),
	(3, 'ann@example.com', 'refunded', '5fd674db533fe0bc9b1cd695b8b1ecff', 'cancelled', 'USD', 7997, 0, 490, 1613, 10100, 19.000, false, '', '{"city": "Berlin", "name": "Zoë Buyer", "line1": "1 High Street", "country": "DE"}', 'Post', '', '2025-01-15 12:00:00.514052+00', '2025-01-15 12:00:00.538267+00', '2124-12-22 12:00:00.514052+00', '2025-01-15 12:00:00.522541+00', NULL, 2, '{}', '', 1, 'goods_and_shipping', false, '', '', 'en', NULL, NULL),
	(4, 'ann@example.com', 'cancelled', '5fd674db533fe0bc9b1cd695b8b1ecff', 'cancelled', 'USD', 7997, 0, 490, 1613, 10100, 19.000, false, '', '{"city": "Berlin", "name": "Zoë Buyer", "line1": "1 High Street", "country": "DE"}', 'Post', '', '2025-01-15 12:00:00.543396+00', '2025-01-15 12:00:00.548042+00', '2124-12-22 12:00:00.543396+00', NULL, NULL, 2, '{}', '', 1, 'goods_and_shipping', false, '', '', 'en', NULL, NULL),
	(5, 'ann@example.com', 'expired', '5fd674db533fe0bc9b1cd695b8b1ecff', 'expired', 'USD', 7997, 0, 490, 1613, 10100, 19.000, false, '', '{"city": "Berlin", "name": "Zoë Buyer", "line1": "1 High Street", "country": "DE"}', 'Post', '', '2025-01-15 12:00:00.554722+00', '2025-01-15 12:00:00.560113+00', '2025-01-15 11:00:00.558443+00', NULL, NULL, 2, '{}', '', 1, 'goods_and_shipping', false, '', '', 'en', NULL, NULL),
	(6, 'ben@example.com', 'from-cart', '75fc7c3b3126a03b22a776613ac0aea4', 'paid', 'USD', 5998, 0, 490, 1233, 7721, 19.000, false, '', '{"city": "Berlin", "name": "Zoë Buyer", "line1": "1 High Street", "country": "DE"}', 'Post', '', '2025-01-15 12:00:00.569308+00', '2025-01-15 12:00:00.578796+00', '2124-12-22 12:00:00.569308+00', '2025-01-15 12:00:00.578791+00', NULL, 3, '{}', '', 1, 'goods_and_shipping', false, '', '', 'en', NULL, NULL),
	(7, 'ann@example.com', 'mail-waiting', '5fd674db533fe0bc9b1cd695b8b1ecff', 'paid', 'USD', 7997, 0, 490, 1613, 10100, 19.000, false, '', '{"city": "Berlin", "name": "Zoë Buyer", "line1": "1 High Street", "country": "DE"}', 'Post', '', '2025-01-15 12:00:00.666497+00', '2025-01-15 12:00:00.674877+00', '2124-12-22 12:00:00.666497+00', '2025-01-15 12:00:00.674871+00', NULL, 2, '{}', '', 1, 'goods_and_shipping', false, '', '', 'en', NULL, NULL),
	(8, 'ben@example.com', 'event-waiting', '5fd674db533fe0bc9b1cd695b8b1ecff', 'paid', 'USD', 7997, 0, 490, 1613, 10100, 19.000, false, '', '{"city": "Berlin", "name": "Zoë Buyer", "line1": "1 High Street", "country": "DE"}', 'Post', '', '2025-01-15 12:00:00.68157+00', '2025-01-15 12:00:00.689682+00', '2124-12-22 12:00:00.68157+00', '2025-01-15 12:00:00.689677+00', NULL, 3, '{}', '', 1, 'goods_and_shipping', false, '', '', 'en', NULL, NULL),
	(9, 'ann@example.com', 'answer-lost', '5fd674db533fe0bc9b1cd695b8b1ecff', 'pending', 'USD', 7997, 0, 490, 1613, 10100, 19.000, false, '', '{"city": "Berlin", "name": "Zoë Buyer", "line1": "1 High Street", "country": "DE"}', 'Post', '', '2025-01-15 12:00:00.694957+00', '2025-01-15 12:00:00.694957+00', '2124-12-22 12:00:00.694957+00', NULL, NULL, 2, '{}', '', 1, 'goods_and_shipping', false, '', '', 'en', NULL, NULL),
	(10, 'ann@example.com', 'pending', '5fd674db533fe0bc9b1cd695b8b1ecff', 'pending', 'USD', 7997, 0, 490, 1613, 10100, 19.000, false, '', '{"city": "Berlin", "name": "Zoë Buyer", "line1": "1 High Street", "country": "DE"}', 'Post', '', '2025-01-15 12:00:00.704928+00', '2025-01-15 12:00:00.71269+00', '2124-12-22 12:00:00.704928+00', NULL, NULL, 2, '{}', '', 1, 'goods_and_shipping', false, '', '', 'en', NULL, NULL),
	(11, 'cat@example.com', 'raffle:3227052df0e29aa256f829230302e7f374537ac2', '63e1933fb9cd2e7f56a9da8a69f3f00b', 'paid', 'USD', 4000, 0, 490, 853, 5343, 19.000, false, '', '{"city": "Berlin", "name": "Jo Roth", "line1": "Torstraße 1", "country": "DE", "postal_code": "10119"}', 'Post', '', '2025-01-15 12:00:00.935836+00', '2025-01-15 12:00:00.952663+00', '2025-01-22 12:00:00.935836+00', '2025-01-15 12:00:00.952657+00', NULL, 5, '{}', '', 1, 'goods_and_shipping', false, 'raffle', '', 'en', NULL, NULL),
	(12, 'cat@example.com', 'record', '774d471978977a3355036c7afacb6c60', 'cancelled', 'USD', 4000, 0, 490, 853, 5343, 19.000, false, '', '{"city": "Berlin", "name": "Jo Roth", "line1": "Torstraße 1", "country": "DE", "postal_code": "10119"}', 'Post', '', '2025-01-15 12:00:00.968311+00', '2025-01-15 12:00:01.001051+00', '2124-12-22 12:00:00.968311+00', '2025-01-15 12:00:00.975119+00', NULL, 5, '{}', '', 1, 'goods_and_shipping', false, '', '', 'en', NULL, NULL),
	(13, 'dan@example.com', 'waitlist:b4f76f2d224e310f6bbaff835594f4b36f808e1b', '774d471978977a3355036c7afacb6c60', 'pending', 'USD', 4000, 0, 490, 853, 5343, 19.000, false, '', '{"city": "Berlin", "name": "Jo Roth", "line1": "Torstraße 1", "country": "DE", "postal_code": "10119"}', 'Post', '', '2025-01-15 12:00:01.00726+00', '2025-01-15 12:00:01.00726+00', '2025-01-16 12:00:01.00726+00', NULL, NULL, 6, '{}', '', 1, 'goods_and_shipping', false, 'waitlist', '', 'en', NULL, NULL),
	(14, 'cat@example.com', 'one-per-door', 'aac7383c9a32017ff89880da6f950670', 'paid', 'USD', 4000, 0, 490, 853, 5343, 19.000, false, '', '{"city": "Berlin", "name": "Jo Roth", "line1": "Torstraße 1", "country": "DE", "postal_code": "10119"}', 'Post', '', '2025-01-15 12:00:01.016228+00', '2025-01-15 12:00:01.025673+00', '2124-12-22 12:00:01.016228+00', '2025-01-15 12:00:01.025667+00', NULL, 5, '{}', '', 1, 'goods_and_shipping', false, '', '', 'en', NULL, NULL),
	(15, 'guest@example.com', 'guest', 'd4652eafe9d716e430b042f6d1056ef5', 'shipped', 'USD', 4000, 0, 490, 853, 5343, 19.000, false, '', '{"city": "Berlin", "name": "Jo Roth", "line1": "Torstraße 1", "country": "DE", "postal_code": "10119"}', 'Post', 'GUEST-1', '2025-01-15 12:00:01.057368+00', '2025-01-15 12:00:01.069507+00', '2124-12-22 12:00:01.057368+00', '2025-01-15 12:00:01.065372+00', NULL, 9, '{}', '', 1, 'goods_and_shipping', false, '', '', 'en', NULL, NULL),
	(16, 'cat@example.com', 'two-parcels', 'e5ca4efc9113a35b3c673aaf037870c4', 'packing', 'USD', 16000, 0, 490, 3133, 19623, 19.000, false, '', '{"city": "Berlin", "name": "Jo Roth", "line1": "Torstraße 1", "country": "DE", "postal_code": "10119"}', 'Post', 'PART-2', '2025-01-15 12:00:01.074994+00', '2025-01-15 12:00:01.13026+00', '2124-12-22 12:00:01.074994+00', '2025-01-15 12:00:01.082226+00', NULL, 5, '{}', '', 1, 'goods_and_shipping', false, '', '', 'en', NULL, NULL),
	(17, 'cat@example.com', 'exchanged', 'c51491b676c9e32cb979d21f8edf7754', 'shipped', 'USD', 4000, 0, 490, 853, 5343, 19.000, false, '', '{"city": "Berlin", "name": "Jo Roth", "line1": "Torstraße 1", "country": "DE", "postal_code": "10119"}', 'Post', '', '2025-01-15 12:00:01.134982+00', '2025-01-15 12:00:01.169382+00', '2124-12-22 12:00:01.134982+00', '2025-01-15 12:00:01.142701+00', NULL, 5, '{}', '', 1, 'goods_and_shipping', false, '', '', 'en', NULL, NULL),
	(18, 'cat@example.com', 'exchange:132c5680-ae03-4b79-964a-01861381cfff', '', 'shipped', 'USD', 0, 0, 0, 0, 0, 0.000, false, '', '{"city": "Berlin", "name": "Jo Roth", "line1": "Torstraße 1", "country": "DE", "postal_code": "10119"}', 'Post', '', '2025-01-15 12:00:01.167335+00', '2025-01-15 12:00:01.176941+00', '2025-01-15 12:00:01.167335+00', '2025-01-15 12:00:01.167335+00', NULL, 5, '{}', '', 1, 'goods_and_shipping', false, 'exchange', '', 'en', NULL, NULL),
	(20, 'cat@example.com', 'exchange:9278f5fd-96b9-4b08-a1f1-40295255e56c', '', 'paid', 'USD', 0, 0, 0, 0, 0, 0.000, false, '', '{"city": "Berlin", "name": "Jo Roth", "line1": "Torstraße 1", "country": "DE", "postal_code": "10119"}', 'Post', '', '2025-01-15 12:00:01.211835+00', '2025-01-15 12:00:01.211835+00', '2025-01-15 12:00:01.211835+00', '2025-01-15 12:00:01.211835+00', NULL, 5, '{}', '', 1, 'goods_and_shipping', false, 'exchange', '', 'en', NULL, NULL),
	(19, 'cat@example.com', 'exchange-waiting', 'c51491b676c9e32cb979d21f8edf7754', 'shipped', 'USD', 4000, 0, 490, 853, 5343, 19.000, false, '', '{"city": "Berlin", "name": "Jo Roth", "line1": "Torstraße 1", "country": "DE", "postal_code": "10119"}', 'Post', '', '2025-01-15 12:00:01.181849+00', '2025-01-15 12:00:01.213653+00', '2124-12-22 12:00:01.181849+00', '2025-01-15 12:00:01.18968+00', NULL, 5, '{}', '', 1, 'goods_and_shipping', false, '', '', 'en', NULL, NULL),
	(21, 'cat@example.com', 'reshipped', '23b0a6990580d5cf20f6f11337700e33', 'shipped', 'USD', 8000, 0, 490, 1613, 10103, 19.000, false, '', '{"city": "Berlin", "name": "Jo Roth", "line1": "Torstraße 1", "country": "DE", "postal_code": "10119"}', 'Post', '', '2025-01-15 12:00:01.221017+00', '2025-01-15 12:00:01.239089+00', '2124-12-22 12:00:01.221017+00', '2025-01-15 12:00:01.228571+00', NULL, 5, '{}', '', 1, 'goods_and_shipping', false, '', '', 'en', NULL, NULL),
	(22, 'cat@example.com', 'reship:81af9d77-b3c8-4e3e-a541-cc4f1878bea7', '', 'shipped', 'USD', 0, 0, 0, 0, 0, 0.000, false, '', '{"city": "Berlin", "name": "Jo Roth", "line1": "Torstraße 1", "country": "DE", "postal_code": "10119"}', 'Post', '', '2025-01-15 12:00:01.237353+00', '2025-01-15 12:00:01.244325+00', '2025-01-15 12:00:01.237353+00', '2025-01-15 12:00:01.237353+00', NULL, 5, '{}', '', 1, 'goods_and_shipping', false, 'reship', '', 'en', NULL, NULL),
	(23, 'cat@example.com', 'exchanged-then-lost', '765b15f343ed23209fb05ef8531f94eb', 'shipped', 'USD', 4000, 0, 490, 853, 5343, 19.000, false, '', '{"city": "Berlin", "name": "Jo Roth", "line1": "Torstraße 1", "country": "DE", "postal_code": "10119"}', 'Post', '', '2025-01-15 12:00:01.249059+00', '2025-01-15 12:00:01.281019+00', '2124-12-22 12:00:01.249059+00', '2025-01-15 12:00:01.25661+00', NULL, 5, '{}', '', 1, 'goods_and_shipping', false, '', '', 'en', NULL, NULL),
	(24, 'cat@example.com', 'exchange:f01dacc0-98df-4e8e-aa1c-d05ba9064840', '', 'shipped', 'USD', 0, 0, 0, 0, 0, 0.000, false, '', '{"city": "Berlin", "name": "Jo Roth", "line1": "Torstraße 1", "country": "DE", "postal_code": "10119"}', 'Post', '', '2025-01-15 12:00:01.279209+00', '2025-01-15 12:00:01.294559+00', '2025-01-15 12:00:01.279209+00', '2025-01-15 12:00:01.279209+00', NULL, 5, '{}', '', 1, 'goods_and_shipping', false, 'exchange', '', 'en', NULL, NULL),
	(25, 'cat@example.com', 'reship:26b84fad-3bcf-4db8-bb37-4f0f409b18ea', '', 'shipped', 'USD', 0, 0, 0, 0, 0, 0.000, false, '', '{"city": "Berlin", "name": "Jo Roth", "line1": "Torstraße 1", "country": "DE", "postal_code": "10119"}', 'Post', '', '2025-01-15 12:00:01.29281+00', '2025-01-15 12:00:01.299499+00', '2025-01-15 12:00:01.29281+00', '2025-01-15 12:00:01.29281+00', NULL, 5, '{}', '', 1, 'goods_and_shipping', false, 'reship', '', 'en', NULL, NULL),
	(27, 'cat@example.com', 'reship:c3f3ca91-1935-4b2f-8f1b-0f35c126d446', '', 'paid', 'USD', 0, 0, 0, 0, 0, 0.000, false, '', '{"city": "Berlin", "name": "Jo Roth", "line1": "Torstraße 1", "country": "DE", "postal_code": "10119"}', 'Post', '', '2025-01-15 12:00:01.320714+00', '2025-01-15 12:00:01.320714+00', '2025-01-15 12:00:01.320714+00', '2025-01-15 12:00:01.320714+00', NULL, 5, '{}', '', 1, 'goods_and_shipping', false, 'reship', '', 'en', NULL, NULL),
	(26, 'cat@example.com', 'reshipped-other-goods', '765b15f343ed23209fb05ef8531f94eb', 'shipped', 'USD', 4000, 0, 490, 853, 5343, 19.000, false, '', '{"city": "Berlin", "name": "Jo Roth", "line1": "Torstraße 1", "country": "DE", "postal_code": "10119"}', 'Post', '', '2025-01-15 12:00:01.30425+00', '2025-01-15 12:00:01.322633+00', '2124-12-22 12:00:01.30425+00', '2025-01-15 12:00:01.311646+00', NULL, 5, '{}', '', 1, 'goods_and_shipping', false, '', '', 'en', NULL, NULL),
	(28, 'dan@example.com', 'refunded-outside', 'b618f37f4e18b320babe37de5b0e2dfb', 'paid', 'USD', 4000, 0, 490, 853, 5343, 19.000, false, '', '{"city": "Berlin", "name": "Jo Roth", "line1": "Torstraße 1", "country": "DE", "postal_code": "10119"}', 'Post', '', '2025-01-15 12:00:01.327687+00', '2025-01-15 12:00:01.364498+00', '2124-12-22 12:00:01.327687+00', '2025-01-15 12:00:01.335462+00', NULL, 6, '{}', '', 1, 'goods_and_shipping', false, '', 'refunded_outside', 'en', NULL, NULL),
	(29, 'dan@example.com', 'disputed', 'b618f37f4e18b320babe37de5b0e2dfb', 'paid', 'USD', 4000, 0, 490, 853, 5343, 19.000, false, '', '{"city": "Berlin", "name": "Jo Roth", "line1": "Torstraße 1", "country": "DE", "postal_code": "10119"}', 'Post', '', '2025-01-15 12:00:01.341205+00', '2025-01-15 12:00:01.374456+00', '2124-12-22 12:00:01.341205+00', '2025-01-15 12:00:01.348709+00', NULL, 6, '{}', '', 1, 'goods_and_shipping', false, '', 'disputed', 'en', NULL, NULL),
	(30, 'eve@example.com', 'tracked-by-file', '765b15f343ed23209fb05ef8531f94eb', 'shipped', 'USD', 4000, 0, 490, 853, 5343, 19.000, false, '', '{"city": "Berlin", "name": "Jo Roth", "line1": "Torstraße 1", "country": "DE", "postal_code": "10119"}', 'Post', 'FILE-1', '2025-01-15 12:00:01.379135+00', '2025-01-15 12:00:01.40987+00', '2124-12-22 12:00:01.379135+00', '2025-01-15 12:00:01.38681+00', NULL, 7, '{}', '', 1, 'goods_and_shipping', false, '', '', 'en', NULL, NULL);
INSERT INTO public.orders_orderidentity VALUES
	(11, '13f5130cdaf10f1b03dd388a26973970', '', '5dbcda07c2a35c4930f14ce40fda9b4e'),
	(14, '13f5130cdaf10f1b03dd388a26973970', '', '5dbcda07c2a35c4930f14ce40fda9b4e');
INSERT INTO public.orders_orderline VALUES
	(33, 'Hoodie', 'M', 'HOOD-M', 1, 0, 0, 0, 0, 24, 6, 8, true, true, NULL, NULL, 0, 0, 1, NULL),
	(2, 'Zine', '', 'ZINE', 1, 500, 50, 86, 536, 1, NULL, 4, true, true, NULL, NULL, 0, 0, 1, NULL),
	(1, 'Café Tee', 'M', 'TEE-M', 3, 2499, 750, 1282, 8029, 1, 1, 1, true, true, NULL, NULL, 0, 1, 3, NULL),
	(3, 'Café Tee', 'M', 'TEE-M', 3, 2499, 0, 1425, 8922, 2, 1, 1, true, true, NULL, NULL, 0, 0, 0, NULL),
	(4, 'Zine', '', 'ZINE', 1, 500, 0, 95, 595, 2, NULL, 4, true, true, NULL, NULL, 0, 0, 0, NULL),
	(5, 'Café Tee', 'M', 'TEE-M', 3, 2499, 0, 1425, 8922, 3, 1, 1, true, true, NULL, NULL, 3, 0, 0, NULL),
	(6, 'Zine', '', 'ZINE', 1, 500, 0, 95, 595, 3, NULL, 4, true, true, NULL, NULL, 1, 0, 0, NULL),
	(7, 'Café Tee', 'M', 'TEE-M', 3, 2499, 0, 1425, 8922, 4, 1, 1, true, true, NULL, NULL, 3, 0, 0, NULL),
	(8, 'Zine', '', 'ZINE', 1, 500, 0, 95, 595, 4, NULL, 4, true, true, NULL, NULL, 1, 0, 0, NULL),
	(9, 'Café Tee', 'M', 'TEE-M', 3, 2499, 0, 1425, 8922, 5, 1, 1, true, true, NULL, NULL, 0, 0, 0, NULL),
	(10, 'Zine', '', 'ZINE', 1, 500, 0, 95, 595, 5, NULL, 4, true, true, NULL, NULL, 0, 0, 0, NULL),
	(11, 'Café Tee', 'M, wrapped', 'TEE-GIFT', 2, 2999, 0, 1140, 7138, 6, 1, 3, true, true, NULL, NULL, 0, 0, 0, NULL),
	(12, 'Café Tee', 'M', 'TEE-M', 3, 2499, 0, 1425, 8922, 7, 1, 1, true, true, NULL, NULL, 0, 0, 0, NULL),
	(13, 'Zine', '', 'ZINE', 1, 500, 0, 95, 595, 7, NULL, 4, true, true, NULL, NULL, 0, 0, 0, NULL),
	(14, 'Café Tee', 'M', 'TEE-M', 3, 2499, 0, 1425, 8922, 8, 1, 1, true, true, NULL, NULL, 0, 0, 0, NULL),
	(15, 'Zine', '', 'ZINE', 1, 500, 0, 95, 595, 8, NULL, 4, true, true, NULL, NULL, 0, 0, 0, NULL),
	(16, 'Café Tee', 'M', 'TEE-M', 3, 2499, 0, 1425, 8922, 9, 1, 1, true, true, NULL, NULL, 0, 0, 0, NULL),
	(17, 'Zine', '', 'ZINE', 1, 500, 0, 95, 595, 9, NULL, 4, true, true, NULL, NULL, 0, 0, 0, NULL),
	(18, 'Café Tee', 'M', 'TEE-M', 3, 2499, 0, 1425, 8922, 10, 1, 1, true, true, NULL, NULL, 0, 0, 0, NULL),
	(19, 'Zine', '', 'ZINE', 1, 500, 0, 95, 595, 10, NULL, 4, true, true, NULL, NULL, 0, 0, 0, NULL),
	(20, 'Sneaker', '9', 'SNEAK-9', 1, 4000, 0, 760, 4760, 11, 8, 10, true, true, NULL, NULL, 0, 0, 0, NULL),
	(21, 'Record', '1', 'LP-1', 1, 4000, 0, 760, 4760, 12, 10, 12, true, true, NULL, NULL, 1, 0, 0, NULL),
	(22, 'Record', '1', 'LP-1', 1, 4000, 0, 760, 4760, 13, 10, 12, true, true, NULL, NULL, 0, 0, 0, NULL),
	(23, 'Beanie', '1', 'BEANIE-1', 1, 4000, 0, 760, 4760, 14, 11, 13, true, true, NULL, NULL, 0, 0, 0, NULL),
	(24, 'Hoodie', 'M', 'HOOD-M', 1, 4000, 0, 760, 4760, 15, 6, 8, true, true, NULL, NULL, 0, 0, 1, NULL),
	(34, 'Hoodie', 'M', 'HOOD-M', 1, 0, 0, 0, 0, 25, 6, 8, true, true, NULL, NULL, 0, 0, 1, NULL),
	(25, 'Hoodie', 'M', 'HOOD-M', 4, 4000, 0, 3040, 19040, 16, 6, 8, true, true, NULL, NULL, 1, 0, 2, NULL),
	(26, 'Hoodie', 'M', 'HOOD-M', 1, 4000, 0, 760, 4760, 17, 6, 8, true, true, NULL, NULL, 0, 1, 1, NULL),
	(27, 'Hoodie', 'L', 'HOOD-L', 1, 0, 0, 0, 0, 18, 7, 9, true, true, NULL, NULL, 0, 0, 1, NULL),
	(35, 'Hoodie', 'S', 'HOOD-S', 1, 4000, 0, 760, 4760, 26, 5, 7, true, true, NULL, NULL, 0, 0, 1, NULL),
	(28, 'Hoodie', 'M', 'HOOD-M', 1, 4000, 0, 760, 4760, 19, 6, 8, true, true, NULL, NULL, 0, 1, 1, NULL),
	(29, 'Hoodie', 'S', 'HOOD-S', 1, 0, 0, 0, 0, 20, 5, 7, true, true, NULL, NULL, 0, 0, 0, NULL),
	(30, 'Hoodie', 'M', 'HOOD-M', 2, 4000, 0, 1520, 9520, 21, 6, 8, true, true, NULL, NULL, 0, 0, 2, NULL),
	(31, 'Hoodie', 'M', 'HOOD-M', 1, 0, 0, 0, 0, 22, 6, 8, true, true, NULL, NULL, 0, 0, 1, NULL),
	(36, 'Zine', '', 'ZINE', 1, 0, 0, 0, 0, 27, NULL, 4, true, true, NULL, NULL, 0, 0, 0, NULL),
	(32, 'Hoodie', 'S', 'HOOD-S', 1, 4000, 0, 760, 4760, 23, 5, 7, true, true, NULL, NULL, 0, 1, 1, NULL),
	(37, 'Hoodie', 'L', 'HOOD-L', 1, 4000, 0, 760, 4760, 28, 7, 9, true, true, NULL, NULL, 0, 0, 0, NULL),
	(38, 'Hoodie', 'L', 'HOOD-L', 1, 4000, 0, 760, 4760, 29, 7, 9, true, true, NULL, NULL, 0, 0, 0, NULL),
	(39, 'Hoodie', 'S', 'HOOD-S', 1, 4000, 0, 760, 4760, 30, 5, 7, true, true, NULL, NULL, 0, 0, 1, NULL);
INSERT INTO public.orders_pickedline VALUES
	(3, '2025-01-15', false, NULL),
	(4, '2025-01-15', false, NULL);
INSERT INTO public.orders_replacement VALUES
	(1, 'return:4', '', '2025-01-15 12:00:01.167301+00', '', 4, 18, 17),
	(2, 'return:5', '', '2025-01-15 12:00:01.211803+00', '', 5, 20, 19),
	(3, 'lost', '40e93ffc822d4270a229efdfab947206', '2025-01-15 12:00:01.237319+00', 'Lost', NULL, 22, 21),
	(4, 'return:6', '', '2025-01-15 12:00:01.279178+00', '', 6, 24, 23),
	(5, 'lost', '40e93ffc822d4270a229efdfab947206', '2025-01-15 12:00:01.292782+00', 'Lost', NULL, 25, 24),
	(6, 'gift', '5967a203e48ba38dfd62f731d802c006', '2025-01-15 12:00:01.320688+00', 'Lost', NULL, 27, 26);
INSERT INTO public.orders_return VALUES
	(3, 'requested', 'dd039f9823da93316f58465a2c88561b', 'requested', 'Too small', 2676, false, '2025-01-15 12:00:00.459795+00', 1),
	(1, 'approved', 'dd039f9823da93316f58465a2c88561b', 'approved', 'Too small', 2677, true, '2025-01-15 12:00:00.440051+00', 1),
	(2, 'rejected', 'dd039f9823da93316f58465a2c88561b', 'rejected', 'Too small', 2676, false, '2025-01-15 12:00:00.451137+00', 1),
	(4, 'exchange-17', 'b7debe1fc8cf3bcd9d6effc24ea2629e', 'approved', '', 0, true, '2025-01-15 12:00:01.150354+00', 17),
	(5, 'exchange-19', '49dc1482433dfe415dea737c8bf9c33c', 'approved', '', 0, true, '2025-01-15 12:00:01.196207+00', 19),
	(6, 'exchange-23', '54b6afca528fbd03c5902d4ecdc1463d', 'approved', '', 0, true, '2025-01-15 12:00:01.263564+00', 23);
INSERT INTO public.orders_returnline VALUES
	(1, 1, 2677, 428, 1, 1, NULL),
	(2, 1, 2676, 427, 1, 2, NULL),
	(3, 1, 2676, 427, 1, 3, NULL),
	(4, 1, 0, 0, 26, 4, 9),
	(5, 1, 0, 0, 28, 5, 7),
	(6, 1, 0, 0, 32, 6, 8);
INSERT INTO public.orders_shipment VALUES
	(1, '', '', '2025-01-15 12:00:00.43406+00', '', 'TRACK-1', 1),
	(2, '', '', '2025-01-15 12:00:01.067746+00', '', 'GUEST-1', 15),
	(3, 'first', '96f93f50863a3166c776215383968b38', '2025-01-15 12:00:01.085833+00', '', 'PART-1', 16),
	(4, 'second', 'e31fbf765a7238f5dd2e1eed3b24dabb', '2025-01-15 12:00:01.091664+00', '', 'PART-2', 16),
	(5, '', '', '2025-01-15 12:00:01.145223+00', '', '', 17),
	(6, '', '', '2025-01-15 12:00:01.175028+00', '', '', 18),
	(7, '', '', '2025-01-15 12:00:01.192398+00', '', '', 19),
	(8, '', '', '2025-01-15 12:00:01.231015+00', '', '', 21),
	(9, '', '', '2025-01-15 12:00:01.242537+00', '', '', 22),
	(10, '', '', '2025-01-15 12:00:01.259514+00', '', '', 23),
	(11, '', '', '2025-01-15 12:00:01.286124+00', '', '', 24),
	(12, '', '', '2025-01-15 12:00:01.297796+00', '', '', 25),
	(13, '', '', '2025-01-15 12:00:01.314307+00', '', '', 26),
	(14, 'tracking:478d41a8418431c1bcb7b490731f79d6:0', '40100b19aa63c17d91cfab08a644f378', '2025-01-15 12:00:01.408187+00', '', 'FILE-1', 30);
INSERT INTO public.orders_shipmentline VALUES
	(1, 3, 1, 1),
	(2, 1, 2, 1),
	(3, 1, 24, 2),
	(4, 1, 25, 3),
	(5, 1, 25, 4),
	(6, 1, 26, 5),
	(7, 1, 27, 6),
	(8, 1, 28, 7),
	(9, 2, 30, 8),
	(10, 1, 31, 9),
	(11, 1, 32, 10),
	(12, 1, 33, 11),
	(13, 1, 34, 12),
	(14, 1, 35, 13),
	(15, 1, 39, 14);
INSERT INTO public.orders_shippingmethod VALUES
	(1, 'Post', '{DE}', 490, NULL);
INSERT INTO public.orders_taxrate VALUES
	(1, 'DE', 19.000, false, true, '', ''),
	(2, 'US', 8.875, false, true, '100', 'NY');
INSERT INTO public.orders_timelineentry VALUES
	(1, 'gateway', 'Paid $91.48.', '2025-01-15 12:00:00.430832+00', 1),
	(2, 'staff', 'Shipped. Tracking number: TRACK-1', '2025-01-15 12:00:00.437664+00', 1),
	(3, 'customer', 'Return 1 requested: 1 × Café Tee (M) worth $26.77.', '2025-01-15 12:00:00.449901+00', 1),
	(4, 'customer', 'Return 2 requested: 1 × Café Tee (M) worth $26.76.', '2025-01-15 12:00:00.458619+00', 1),
	(5, 'customer', 'Return 3 requested: 1 × Café Tee (M) worth $26.76.', '2025-01-15 12:00:00.466959+00', 1),
	(6, 'owner@example.com', 'Return 1 approved: 1 × Café Tee (M) worth $26.77.', '2025-01-15 12:00:00.478681+00', 1),
	(7, 'gateway', 'Refunded $26.77.', '2025-01-15 12:00:00.487573+00', 1),
	(8, 'owner@example.com', 'Return 2 rejected: 1 × Café Tee (M) worth $26.76.', '2025-01-15 12:00:00.491281+00', 1),
	(9, 'gateway', 'Paid $101.00.', '2025-01-15 12:00:00.505049+00', 2),
	(10, 'owner@example.com', 'Packing.', '2025-01-15 12:00:00.509435+00', 2),
	(11, 'gateway', 'Paid $101.00.', '2025-01-15 12:00:00.522956+00', 3),
	(12, 'customer', 'Cancelled.', '2025-01-15 12:00:00.530381+00', 3),
	(13, 'gateway', 'Refunded $101.00.', '2025-01-15 12:00:00.538741+00', 3),
	(14, 'customer', 'Cancelled.', '2025-01-15 12:00:00.548518+00', 4),
	(15, 'system', 'The hold lapsed.', '2025-01-15 12:00:00.560547+00', 5),
	(16, 'gateway', 'Paid $77.21.', '2025-01-15 12:00:00.579205+00', 6),
	(17, 'gateway', 'Paid $101.00.', '2025-01-15 12:00:00.675299+00', 7),
	(18, 'gateway', 'Paid $101.00.', '2025-01-15 12:00:00.690124+00', 8),
	(19, 'gateway', 'Payment failed: The card was declined.', '2025-01-15 12:00:00.713009+00', 10),
	(20, 'gateway', 'Paid $53.43.', '2025-01-15 12:00:00.953081+00', 11),
	(21, 'gateway', 'Paid $53.43.', '2025-01-15 12:00:00.975516+00', 12),
	(22, 'customer', 'Cancelled.', '2025-01-15 12:00:00.993718+00', 12),
	(23, 'gateway', 'Refunded $53.43.', '2025-01-15 12:00:01.001482+00', 12),
	(24, 'gateway', 'Paid $53.43.', '2025-01-15 12:00:01.026051+00', 14),
	(25, 'gateway', 'Paid $53.43.', '2025-01-15 12:00:01.065772+00', 15),
	(26, 'staff', 'Shipped. Tracking number: GUEST-1', '2025-01-15 12:00:01.069916+00', 15),
	(27, 'gateway', 'Paid $196.23.', '2025-01-15 12:00:01.082679+00', 16),
	(28, 'staff', 'Packing.', '2025-01-15 12:00:01.087403+00', 16),
	(29, 'staff', 'Shipped 1 × Hoodie (M). Tracking number: PART-1', '2025-01-15 12:00:01.088931+00', 16),
	(30, 'staff', 'Shipped 1 × Hoodie (M). Tracking number: PART-2', '2025-01-15 12:00:01.093846+00', 16),
	(31, 'staff', 'Cancelled 1 × Hoodie (M).', '2025-01-15 12:00:01.10605+00', 16),
	(32, 'gateway', 'Refunded $47.60.', '2025-01-15 12:00:01.114171+00', 16),
	(33, 'staff', 'Asked to refund $3.00. Reason: Late', '2025-01-15 12:00:01.123931+00', 16),
	(34, 'gateway', 'Refunded $3.00.', '2025-01-15 12:00:01.130797+00', 16),
	(35, 'gateway', 'Paid $53.43.', '2025-01-15 12:00:01.143155+00', 17),
	(36, 'staff', 'Shipped.', '2025-01-15 12:00:01.147375+00', 17),
	(37, 'customer', 'Return 4 requested: 1 × Hoodie (M) in exchange for L.', '2025-01-15 12:00:01.15926+00', 17),
	(38, 'staff', 'Return 4 approved: 1 × Hoodie (M) in exchange for L.', '2025-01-15 12:00:01.166046+00', 17),
	(39, 'system', 'Nothing to pay.', '2025-01-15 12:00:01.168535+00', 18),
	(40, 'staff', 'Order 18 sends 1 × Hoodie (L) for free.', '2025-01-15 12:00:01.169797+00', 17),
	(41, 'staff', 'Made for order 17.', '2025-01-15 12:00:01.170201+00', 18),
	(42, 'staff', 'Shipped.', '2025-01-15 12:00:01.17738+00', 18),
	(43, 'gateway', 'Paid $53.43.', '2025-01-15 12:00:01.19012+00', 19),
	(44, 'staff', 'Shipped.', '2025-01-15 12:00:01.194556+00', 19),
	(45, 'customer', 'Return 5 requested: 1 × Hoodie (M) in exchange for S.', '2025-01-15 12:00:01.204809+00', 19),
	(46, 'staff', 'Return 5 approved: 1 × Hoodie (M) in exchange for S.', '2025-01-15 12:00:01.210665+00', 19),
	(47, 'system', 'Nothing to pay.', '2025-01-15 12:00:01.213104+00', 20),
	(48, 'staff', 'Order 20 sends 1 × Hoodie (S) for free.', '2025-01-15 12:00:01.21421+00', 19),
	(49, 'staff', 'Made for order 19.', '2025-01-15 12:00:01.21461+00', 20),
	(50, 'gateway', 'Paid $101.03.', '2025-01-15 12:00:01.229003+00', 21),
	(51, 'staff', 'Shipped.', '2025-01-15 12:00:01.233383+00', 21),
	(52, 'system', 'Nothing to pay.', '2025-01-15 12:00:01.238508+00', 22),
	(53, 'staff', 'Order 22 sends 1 × Hoodie (M) for free. Reason: Lost', '2025-01-15 12:00:01.239466+00', 21),
	(54, 'staff', 'Made for order 21.', '2025-01-15 12:00:01.239868+00', 22),
	(55, 'staff', 'Shipped.', '2025-01-15 12:00:01.244766+00', 22),
	(56, 'gateway', 'Paid $53.43.', '2025-01-15 12:00:01.257204+00', 23),
	(57, 'staff', 'Shipped.', '2025-01-15 12:00:01.261742+00', 23),
	(58, 'customer', 'Return 6 requested: 1 × Hoodie (S) in exchange for M.', '2025-01-15 12:00:01.271874+00', 23),
	(59, 'staff', 'Return 6 approved: 1 × Hoodie (S) in exchange for M.', '2025-01-15 12:00:01.277998+00', 23),
	(60, 'system', 'Nothing to pay.', '2025-01-15 12:00:01.280403+00', 24),
	(61, 'staff', 'Order 24 sends 1 × Hoodie (M) for free.', '2025-01-15 12:00:01.281404+00', 23),
	(62, 'staff', 'Made for order 23.', '2025-01-15 12:00:01.281827+00', 24),
	(63, 'staff', 'Shipped.', '2025-01-15 12:00:01.288289+00', 24),
	(64, 'system', 'Nothing to pay.', '2025-01-15 12:00:01.293997+00', 25),
	(65, 'staff', 'Order 25 sends 1 × Hoodie (M) for free. Reason: Lost', '2025-01-15 12:00:01.294949+00', 24),
	(66, 'staff', 'Made for order 24.', '2025-01-15 12:00:01.295349+00', 25),
	(67, 'staff', 'Shipped.', '2025-01-15 12:00:01.299879+00', 25),
	(68, 'gateway', 'Paid $53.43.', '2025-01-15 12:00:01.312171+00', 26),
	(69, 'staff', 'Shipped.', '2025-01-15 12:00:01.316453+00', 26),
	(70, 'system', 'Nothing to pay.', '2025-01-15 12:00:01.321869+00', 27),
	(71, 'staff', 'Order 27 sends 1 × Zine for free. Reason: Lost', '2025-01-15 12:00:01.323024+00', 26),
	(72, 'staff', 'Made for order 26.', '2025-01-15 12:00:01.323424+00', 27),
	(73, 'gateway', 'Paid $53.43.', '2025-01-15 12:00:01.335908+00', 28),
	(74, 'gateway', 'Paid $53.43.', '2025-01-15 12:00:01.349149+00', 29),
	(75, 'gateway', 'A refund of $5.00 was made at the gateway, outside the shop.', '2025-01-15 12:00:01.36311+00', 28),
	(76, 'gateway', 'Refunded $5.00.', '2025-01-15 12:00:01.364968+00', 28),
	(77, 'gateway', 'The customer disputes $53.43 with their bank.', '2025-01-15 12:00:01.369248+00', 29),
	(78, 'gateway', 'The dispute has taken $53.43.', '2025-01-15 12:00:01.374817+00', 29),
	(79, 'gateway', 'Paid $53.43.', '2025-01-15 12:00:01.387254+00', 30),
	(80, 'owner@example.com', 'Shipped. Tracking number: FILE-1', '2025-01-15 12:00:01.41037+00', 30);
INSERT INTO public.payments_dispute VALUES
	(1, 'sandbox_dispute_1', 'open', '', 5343, 5343, 853, 0, 0, '2025-01-15 12:00:01.368176+00', '0675bfaf-e378-45f9-b535-bedcc850e643');
INSERT INTO public.payments_moneyentry VALUES
	(1, 'charge', 9148, '2025-01-15 12:00:00.428353+00', '1c04d578-2d95-4919-85c0-13540b9d2317', NULL, NULL),
	(2, 'refund', -2677, '2025-01-15 12:00:00.486475+00', '1c04d578-2d95-4919-85c0-13540b9d2317', '51083c9d-aead-424e-900e-222fa37ed51f', NULL),
	(3, 'charge', 10100, '2025-01-15 12:00:00.503901+00', '64ee7e94-c849-4478-859c-6d3c5185fa41', NULL, NULL),
	(4, 'charge', 10100, '2025-01-15 12:00:00.521708+00', '2f789ba9-addb-47a9-a542-fbbbcb1148ae', NULL, NULL),
	(5, 'refund', -10100, '2025-01-15 12:00:00.537701+00', '2f789ba9-addb-47a9-a542-fbbbcb1148ae', 'd2ff2528-66ae-46c5-bd75-4dd478205937', NULL),
	(6, 'charge', 7721, '2025-01-15 12:00:00.578133+00', '65e8bd3d-d2fe-4c8d-80e7-f1a36e1bb12b', NULL, NULL),
	(7, 'charge', 10100, '2025-01-15 12:00:00.674247+00', '86abc708-e7f8-4ef5-ba95-fa09a94e3dde', NULL, NULL),
	(8, 'charge', 10100, '2025-01-15 12:00:00.68908+00', 'cd61848e-0508-42c1-b44b-c44ebf8c6a68', NULL, NULL),
	(9, 'charge', 5343, '2025-01-15 12:00:00.95186+00', '3a4eedc5-af59-4a08-8121-d7487cd1e146', NULL, NULL),
	(10, 'charge', 5343, '2025-01-15 12:00:00.974493+00', '9c7951e2-5d90-4f96-a532-8d1fe7cc8999', NULL, NULL),
	(11, 'refund', -5343, '2025-01-15 12:00:01.000446+00', '9c7951e2-5d90-4f96-a532-8d1fe7cc8999', '3e597ae8-063f-4720-ba7e-59de49483614', NULL),
	(12, 'charge', 5343, '2025-01-15 12:00:01.02508+00', '5d53f1f7-b511-42b8-b1f7-807d5e0aa1c8', NULL, NULL),
	(13, 'charge', 5343, '2025-01-15 12:00:01.064761+00', '5cf25c48-4d9d-4034-a8a0-01ef42555b23', NULL, NULL),
	(14, 'charge', 19623, '2025-01-15 12:00:01.081373+00', 'f3e9f4f2-246b-4a9a-b6f0-0b6dc7d3c489', NULL, NULL),
	(15, 'refund', -4760, '2025-01-15 12:00:01.113037+00', 'f3e9f4f2-246b-4a9a-b6f0-0b6dc7d3c489', '64b54c86-fb4e-4743-8b5e-a46cfc0e7a79', NULL),
	(16, 'refund', -300, '2025-01-15 12:00:01.129655+00', 'f3e9f4f2-246b-4a9a-b6f0-0b6dc7d3c489', 'fb54ef3f-a38d-4eb3-b1e2-85c9977ba2fa', NULL),
	(17, 'charge', 5343, '2025-01-15 12:00:01.141894+00', '2b0b3bd6-db23-4c61-9d1e-a75adae27e79', NULL, NULL),
	(18, 'charge', 5343, '2025-01-15 12:00:01.188951+00', '0225fb48-a1bb-481e-bdab-b7acd931d2b3', NULL, NULL),
	(19, 'charge', 10103, '2025-01-15 12:00:01.227837+00', '0239ef7f-2499-4122-aa0a-caf1ff48e61b', NULL, NULL),
	(20, 'charge', 5343, '2025-01-15 12:00:01.255932+00', 'ace03d6a-0e35-4bb7-8eac-727199996149', NULL, NULL),
	(21, 'charge', 5343, '2025-01-15 12:00:01.310933+00', '2b299ab0-8dac-4ccf-a056-cca03e3ef516', NULL, NULL),
	(22, 'charge', 5343, '2025-01-15 12:00:01.33475+00', '5874ba56-d925-4c5b-9377-37ea6a18a251', NULL, NULL),
	(23, 'charge', 5343, '2025-01-15 12:00:01.347993+00', '0675bfaf-e378-45f9-b535-bedcc850e643', NULL, NULL),
	(24, 'refund', -500, '2025-01-15 12:00:01.36377+00', '5874ba56-d925-4c5b-9377-37ea6a18a251', 'f6c5b3d0-70b8-4781-a0fc-da58a60ee34d', NULL),
	(25, 'dispute', -5343, '2025-01-15 12:00:01.373146+00', '0675bfaf-e378-45f9-b535-bedcc850e643', NULL, 1),
	(26, 'charge', 5343, '2025-01-15 12:00:01.38613+00', '538aea8c-f179-4f41-9547-c9ecd9868387', NULL, NULL);
INSERT INTO public.payments_payment VALUES
	('1c04d578-2d95-4919-85c0-13540b9d2317', 9148, 'succeeded', 'sandbox_charge_1c04d5782d95491985c013540b9d2317', '', '', NULL, '2025-01-15 12:00:00.422709+00', 1, 'sandbox', 'USD', 'Rushcart order 1', 'http://127.0.0.1:8000/payments/1c04d578-2d95-4919-85c0-13540b9d2317/return/', '', '2124-12-22 12:00:00.201902+00', true, NULL, 0, false),
	('64ee7e94-c849-4478-859c-6d3c5185fa41', 10100, 'succeeded', 'sandbox_charge_64ee7e94c8494478859c6d3c5185fa41', '', '', NULL, '2025-01-15 12:00:00.501569+00', 2, 'sandbox', 'USD', 'Rushcart order 2', 'http://127.0.0.1:8000/payments/64ee7e94-c849-4478-859c-6d3c5185fa41/return/', '', '2124-12-22 12:00:00.495651+00', true, NULL, 0, false),
	('2f789ba9-addb-47a9-a542-fbbbcb1148ae', 10100, 'succeeded', 'sandbox_charge_2f789ba9addb47a9a542fbbbcb1148ae', '', '', NULL, '2025-01-15 12:00:00.519579+00', 3, 'sandbox', 'USD', 'Rushcart order 3', 'http://127.0.0.1:8000/payments/2f789ba9-addb-47a9-a542-fbbbcb1148ae/return/', '', '2124-12-22 12:00:00.514052+00', true, NULL, 0, false),
	('65e8bd3d-d2fe-4c8d-80e7-f1a36e1bb12b', 7721, 'succeeded', 'sandbox_charge_65e8bd3dd2fe4c8d80e7f1a36e1bb12b', '', '', NULL, '2025-01-15 12:00:00.57592+00', 6, 'sandbox', 'USD', 'Rushcart order 6', 'http://127.0.0.1:8000/payments/65e8bd3d-d2fe-4c8d-80e7-f1a36e1bb12b/return/', '', '2124-12-22 12:00:00.569308+00', true, NULL, 0, false),
	('86abc708-e7f8-4ef5-ba95-fa09a94e3dde', 10100, 'succeeded', 'sandbox_charge_86abc708e7f84ef5ba95fa09a94e3dde', '', '', NULL, '2025-01-15 12:00:00.672035+00', 7, 'sandbox', 'USD', 'Rushcart order 7', 'http://127.0.0.1:8000/payments/86abc708-e7f8-4ef5-ba95-fa09a94e3dde/return/', '', '2124-12-22 12:00:00.666497+00', true, NULL, 0, false),
	('cd61848e-0508-42c1-b44b-c44ebf8c6a68', 10100, 'succeeded', 'sandbox_charge_cd61848e050842c1b44bc44ebf8c6a68', '', '', NULL, '2025-01-15 12:00:00.686959+00', 8, 'sandbox', 'USD', 'Rushcart order 8', 'http://127.0.0.1:8000/payments/cd61848e-0508-42c1-b44b-c44ebf8c6a68/return/', '', '2124-12-22 12:00:00.68157+00', true, NULL, 0, false),
	('145d5010-49be-44ae-b5c7-aaff84c006d7', 10100, 'processing', '', '', '', '2025-01-15 12:00:05.700106+00', '2025-01-15 12:00:00.700097+00', 9, 'sandbox', 'USD', 'Rushcart order 9', 'http://127.0.0.1:8000/payments/145d5010-49be-44ae-b5c7-aaff84c006d7/return/', '', '2124-12-22 12:00:00.694957+00', false, NULL, 0, false),
	('d92bff56-9294-41fb-8d7a-22da5a90391f', 10100, 'failed', 'sandbox_charge_d92bff56929441fb8d7a22da5a90391f', 'The card was declined.', '', '2025-01-15 12:00:20.712294+00', '2025-01-15 12:00:00.710132+00', 10, 'sandbox', 'USD', 'Rushcart order 10', 'http://127.0.0.1:8000/payments/d92bff56-9294-41fb-8d7a-22da5a90391f/return/', '', '2124-12-22 12:00:00.704928+00', false, NULL, 0, false),
	('3a4eedc5-af59-4a08-8121-d7487cd1e146', 5343, 'succeeded', 'sandbox_charge_3a4eedc5af594a088121d7487cd1e146', '', '', NULL, '2025-01-15 12:00:00.949769+00', 11, 'sandbox', 'USD', 'Rushcart order 11', 'http://127.0.0.1:8000/payments/3a4eedc5-af59-4a08-8121-d7487cd1e146/return/', '', '2025-01-22 12:00:00.935836+00', true, NULL, 0, false),
	('9c7951e2-5d90-4f96-a532-8d1fe7cc8999', 5343, 'succeeded', 'sandbox_charge_9c7951e25d904f96a5328d1fe7cc8999', '', '', NULL, '2025-01-15 12:00:00.972398+00', 12, 'sandbox', 'USD', 'Rushcart order 12', 'http://127.0.0.1:8000/payments/9c7951e2-5d90-4f96-a532-8d1fe7cc8999/return/', '', '2124-12-22 12:00:00.968311+00', true, NULL, 0, false),
	('5d53f1f7-b511-42b8-b1f7-807d5e0aa1c8', 5343, 'succeeded', 'sandbox_charge_5d53f1f7b51142b8b1f7807d5e0aa1c8', '', '', NULL, '2025-01-15 12:00:01.023039+00', 14, 'sandbox', 'USD', 'Rushcart order 14', 'http://127.0.0.1:8000/payments/5d53f1f7-b511-42b8-b1f7-807d5e0aa1c8/return/', '', '2124-12-22 12:00:01.016228+00', true, NULL, 0, false),
	('5cf25c48-4d9d-4034-a8a0-01ef42555b23', 5343, 'succeeded', 'sandbox_charge_5cf25c484d9d4034a8a001ef42555b23', '', '', NULL, '2025-01-15 12:00:01.062645+00', 15, 'sandbox', 'USD', 'Rushcart order 15', 'http://127.0.0.1:8000/payments/5cf25c48-4d9d-4034-a8a0-01ef42555b23/return/', '', '2124-12-22 12:00:01.057368+00', true, NULL, 0, false),
	('f3e9f4f2-246b-4a9a-b6f0-0b6dc7d3c489', 19623, 'succeeded', 'sandbox_charge_f3e9f4f2246b4a9ab6f00b6dc7d3c489', '', '', NULL, '2025-01-15 12:00:01.079135+00', 16, 'sandbox', 'USD', 'Rushcart order 16', 'http://127.0.0.1:8000/payments/f3e9f4f2-246b-4a9a-b6f0-0b6dc7d3c489/return/', '', '2124-12-22 12:00:01.074994+00', true, NULL, 0, false),
	('2b0b3bd6-db23-4c61-9d1e-a75adae27e79', 5343, 'succeeded', 'sandbox_charge_2b0b3bd6db234c619d1ea75adae27e79', '', '', NULL, '2025-01-15 12:00:01.13959+00', 17, 'sandbox', 'USD', 'Rushcart order 17', 'http://127.0.0.1:8000/payments/2b0b3bd6-db23-4c61-9d1e-a75adae27e79/return/', '', '2124-12-22 12:00:01.134982+00', true, NULL, 0, false),
	('0225fb48-a1bb-481e-bdab-b7acd931d2b3', 5343, 'succeeded', 'sandbox_charge_0225fb48a1bb481ebdabb7acd931d2b3', '', '', NULL, '2025-01-15 12:00:01.186629+00', 19, 'sandbox', 'USD', 'Rushcart order 19', 'http://127.0.0.1:8000/payments/0225fb48-a1bb-481e-bdab-b7acd931d2b3/return/', '', '2124-12-22 12:00:01.181849+00', true, NULL, 0, false),
	('0239ef7f-2499-4122-aa0a-caf1ff48e61b', 10103, 'succeeded', 'sandbox_charge_0239ef7f24994122aa0acaf1ff48e61b', '', '', NULL, '2025-01-15 12:00:01.225603+00', 21, 'sandbox', 'USD', 'Rushcart order 21', 'http://127.0.0.1:8000/payments/0239ef7f-2499-4122-aa0a-caf1ff48e61b/return/', '', '2124-12-22 12:00:01.221017+00', true, NULL, 0, false),
	('ace03d6a-0e35-4bb7-8eac-727199996149', 5343, 'succeeded', 'sandbox_charge_ace03d6a0e354bb78eac727199996149', '', '', NULL, '2025-01-15 12:00:01.253711+00', 23, 'sandbox', 'USD', 'Rushcart order 23', 'http://127.0.0.1:8000/payments/ace03d6a-0e35-4bb7-8eac-727199996149/return/', '', '2124-12-22 12:00:01.249059+00', true, NULL, 0, false),
	('2b299ab0-8dac-4ccf-a056-cca03e3ef516', 5343, 'succeeded', 'sandbox_charge_2b299ab08dac4ccfa056cca03e3ef516', '', '', NULL, '2025-01-15 12:00:01.308666+00', 26, 'sandbox', 'USD', 'Rushcart order 26', 'http://127.0.0.1:8000/payments/2b299ab0-8dac-4ccf-a056-cca03e3ef516/return/', '', '2124-12-22 12:00:01.30425+00', true, NULL, 0, false),
	('5874ba56-d925-4c5b-9377-37ea6a18a251', 5343, 'succeeded', 'sandbox_charge_5874ba56d9254c5b937737ea6a18a251', '', '', NULL, '2025-01-15 12:00:01.332334+00', 28, 'sandbox', 'USD', 'Rushcart order 28', 'http://127.0.0.1:8000/payments/5874ba56-d925-4c5b-9377-37ea6a18a251/return/', '', '2124-12-22 12:00:01.327687+00', true, NULL, 0, false),
	('0675bfaf-e378-45f9-b535-bedcc850e643', 5343, 'succeeded', 'sandbox_charge_0675bfafe37845f9b535bedcc850e643', '', '', NULL, '2025-01-15 12:00:01.345708+00', 29, 'sandbox', 'USD', 'Rushcart order 29', 'http://127.0.0.1:8000/payments/0675bfaf-e378-45f9-b535-bedcc850e643/return/', '', '2124-12-22 12:00:01.341205+00', true, NULL, 0, false),
	('538aea8c-f179-4f41-9547-c9ecd9868387', 5343, 'succeeded', 'sandbox_charge_538aea8cf1794f419547c9ecd9868387', '', '', NULL, '2025-01-15 12:00:01.38381+00', 30, 'sandbox', 'USD', 'Rushcart order 30', 'http://127.0.0.1:8000/payments/538aea8c-f179-4f41-9547-c9ecd9868387/return/', '', '2124-12-22 12:00:01.379135+00', true, NULL, 0, false);
INSERT INTO public.payments_refund VALUES
	('51083c9d-aead-424e-900e-222fa37ed51f', 2677, 'succeeded', 'sandbox_refund_51083c9daead424e900e222fa37ed51f', '', '', NULL, '2025-01-15 12:00:00.475632+00', 428, 'return:1', '1c04d578-2d95-4919-85c0-13540b9d2317', 0, false, false, false, 0),
	('d2ff2528-66ae-46c5-bd75-4dd478205937', 10100, 'succeeded', 'sandbox_refund_d2ff252866ae46c5bd754dd478205937', '', '', NULL, '2025-01-15 12:00:00.529483+00', 1613, 'cancel', '2f789ba9-addb-47a9-a542-fbbbcb1148ae', 0, false, false, false, 0),
	('3e597ae8-063f-4720-ba7e-59de49483614', 5343, 'succeeded', 'sandbox_refund_3e597ae8063f4720ba7e59de49483614', '', '', NULL, '2025-01-15 12:00:00.992804+00', 853, 'cancel', '9c7951e2-5d90-4f96-a532-8d1fe7cc8999', 0, false, false, false, 0),
	('64b54c86-fb4e-4743-8b5e-a46cfc0e7a79', 4760, 'succeeded', 'sandbox_refund_64b54c86fb4e47438b5ea46cfc0e7a79', '', '', NULL, '2025-01-15 12:00:01.104531+00', 760, 'cancellation:1', 'f3e9f4f2-246b-4a9a-b6f0-0b6dc7d3c489', 0, false, false, false, 0),
	('fb54ef3f-a38d-4eb3-b1e2-85c9977ba2fa', 300, 'succeeded', 'sandbox_refund_fb54ef3fa38d4eb3b1e285c9977ba2fa', '', '', NULL, '2025-01-15 12:00:01.122377+00', 48, 'goodwill:1', 'f3e9f4f2-246b-4a9a-b6f0-0b6dc7d3c489', 0, false, false, false, 0),
	('f6c5b3d0-70b8-4781-a0fc-da58a60ee34d', 500, 'succeeded', 'sandbox_refund_bfec2823ed204715bc799581c0be1ce9', '', '', NULL, '2025-01-15 12:00:01.361084+00', 80, 'outside:f6c5b3d0-70b8-4781-a0fc-da58a60ee34d', '5874ba56-d925-4c5b-9377-37ea6a18a251', 0, false, false, false, 0);
INSERT INTO public.payments_sandboxcharge VALUES
	('1c04d578-2d95-4919-85c0-13540b9d2317', 9148, 'USD', 'ok', '2025-01-15 12:00:00.42517+00'),
	('64ee7e94-c849-4478-859c-6d3c5185fa41', 10100, 'USD', 'ok', '2025-01-15 12:00:00.502448+00'),
	('2f789ba9-addb-47a9-a542-fbbbcb1148ae', 10100, 'USD', 'ok', '2025-01-15 12:00:00.520251+00'),
	('65e8bd3d-d2fe-4c8d-80e7-f1a36e1bb12b', 7721, 'USD', 'ok', '2025-01-15 12:00:00.576663+00'),
	('86abc708-e7f8-4ef5-ba95-fa09a94e3dde', 10100, 'USD', 'ok', '2025-01-15 12:00:00.672777+00'),
	('cd61848e-0508-42c1-b44b-c44ebf8c6a68', 10100, 'USD', 'ok', '2025-01-15 12:00:00.687635+00'),
	('145d5010-49be-44ae-b5c7-aaff84c006d7', 10100, 'USD', 'lost', '2025-01-15 12:00:00.70078+00'),
	('d92bff56-9294-41fb-8d7a-22da5a90391f', 10100, 'USD', 'decline', '2025-01-15 12:00:00.710798+00'),
	('3a4eedc5-af59-4a08-8121-d7487cd1e146', 5343, 'USD', 'ok', '2025-01-15 12:00:00.950463+00'),
	('9c7951e2-5d90-4f96-a532-8d1fe7cc8999', 5343, 'USD', 'ok', '2025-01-15 12:00:00.973082+00'),
	('5d53f1f7-b511-42b8-b1f7-807d5e0aa1c8', 5343, 'USD', 'ok', '2025-01-15 12:00:01.02369+00'),
	('5cf25c48-4d9d-4034-a8a0-01ef42555b23', 5343, 'USD', 'ok', '2025-01-15 12:00:01.063312+00'),
	('f3e9f4f2-246b-4a9a-b6f0-0b6dc7d3c489', 19623, 'USD', 'ok', '2025-01-15 12:00:01.079843+00'),
	('2b0b3bd6-db23-4c61-9d1e-a75adae27e79', 5343, 'USD', 'ok', '2025-01-15 12:00:01.140351+00'),
	('0225fb48-a1bb-481e-bdab-b7acd931d2b3', 5343, 'USD', 'ok', '2025-01-15 12:00:01.187381+00'),
	('0239ef7f-2499-4122-aa0a-caf1ff48e61b', 10103, 'USD', 'ok', '2025-01-15 12:00:01.22634+00'),
	('ace03d6a-0e35-4bb7-8eac-727199996149', 5343, 'USD', 'ok', '2025-01-15 12:00:01.254436+00'),
	('2b299ab0-8dac-4ccf-a056-cca03e3ef516', 5343, 'USD', 'ok', '2025-01-15 12:00:01.309429+00'),
	('5874ba56-d925-4c5b-9377-37ea6a18a251', 5343, 'USD', 'ok', '2025-01-15 12:00:01.33317+00'),
	('0675bfaf-e378-45f9-b535-bedcc850e643', 5343, 'USD', 'ok', '2025-01-15 12:00:01.346471+00'),
	('538aea8c-f179-4f41-9547-c9ecd9868387', 5343, 'USD', 'ok', '2025-01-15 12:00:01.384597+00');
INSERT INTO public.payments_sandboxdispute VALUES
	(1, 5343, 'open', '0675bfaf-e378-45f9-b535-bedcc850e643');
INSERT INTO public.payments_sandboxrefund VALUES
	('51083c9d-aead-424e-900e-222fa37ed51f', 2677, '1c04d578-2d95-4919-85c0-13540b9d2317', false, 'succeeded'),
	('d2ff2528-66ae-46c5-bd75-4dd478205937', 10100, '2f789ba9-addb-47a9-a542-fbbbcb1148ae', false, 'succeeded'),
	('3e597ae8-063f-4720-ba7e-59de49483614', 5343, '9c7951e2-5d90-4f96-a532-8d1fe7cc8999', false, 'succeeded'),
	('64b54c86-fb4e-4743-8b5e-a46cfc0e7a79', 4760, 'f3e9f4f2-246b-4a9a-b6f0-0b6dc7d3c489', false, 'succeeded'),
	('fb54ef3f-a38d-4eb3-b1e2-85c9977ba2fa', 300, 'f3e9f4f2-246b-4a9a-b6f0-0b6dc7d3c489', false, 'succeeded'),
	('bfec2823-ed20-4715-bc79-9581c0be1ce9', 500, '5874ba56-d925-4c5b-9377-37ea6a18a251', true, 'succeeded');
INSERT INTO public.shop_fileimport VALUES
	(1, 'products', 'cap.csv', '\x', '{"sheet": "", "columns": {}, "encoding": "utf-8", "date_order": "", "uploaded_at": null, "decimal_mark": "", "when_counted": ""}', 'done', '{"counts": [["products", 1], ["variants", 1], ["new products", 1], ["new variants", 1], ["changed products", 0], ["stock changes", 0]], "errors": [], "changes": ["Row 2: New product The cap."], "warnings": []}', 'owner@example.com', '2025-01-15 12:35:00.165789+00', 1, '2025-01-15 12:00:00.149039+00', 1),
	(2, 'products', 'scarf.csv', '\x48616e646c652c5469746c652c56617269616e7420534b552c56617269616e7420496e76656e746f727920547261636b65722c56617269616e7420496e76656e746f7279205174792c56617269616e742050726963650a73636172662c5468652073636172662c73636172662c73686f706966792c372c31352e30300a', '{"sheet": "", "columns": {}, "encoding": "utf-8", "date_order": "", "uploaded_at": null, "decimal_mark": "", "when_counted": ""}', 'previewed', '{"counts": [["products", 1], ["variants", 1], ["new products", 1], ["new variants", 1], ["changed products", 0], ["stock changes", 0]], "errors": [], "changes": ["Row 2: New product The scarf."], "warnings": []}', '', '2025-01-15 12:35:00.71915+00', 1, '2025-01-15 12:00:00.718158+00', 1),
	(5, 'stock', 'stock.csv', '\x', '{"sheet": "", "columns": {}, "encoding": "utf-8", "date_order": "", "uploaded_at": null, "decimal_mark": "", "when_counted": ""}', 'done', '{"counts": [["counted", 1], ["not counted", 0], ["adjusted", 1], ["units", -1]], "errors": [], "changes": ["Row 2: Hoodie (L): -1."], "warnings": []}', 'owner@example.com', '2025-01-15 12:35:01.432882+00', 1, '2025-01-15 12:00:01.426187+00', 1),
	(3, 'tracking', 'tracking.csv', '\x', '{"sheet": "", "columns": {}, "encoding": "utf-8", "date_order": "", "uploaded_at": null, "decimal_mark": "", "when_counted": ""}', 'done', '{"counts": [["shipped", 1], ["corrected", 0], ["unchanged", 0]], "errors": [], "changes": ["Row 2: Order 30: shipped, \"FILE-1\"."], "warnings": []}', 'owner@example.com', '2025-01-15 12:35:01.397919+00', 1, '2025-01-15 12:00:01.390496+00', 1),
	(4, 'tracking', 'tracking.csv', '\x6e616d652c7374726565740d0a4a6f20526f74682c546f7273747261c39f6520310d0a', '{"sheet": "", "columns": {}, "encoding": "utf-8", "date_order": "", "uploaded_at": null, "decimal_mark": "", "when_counted": ""}', 'refused', '{"errors": ["The header was not recognised. Row 1 has \"name\", \"street\".", "Missing for a tracking file: order, tracking_number.", "If the columns have other names, map each (--column \"Expected name=Header in the file\")."]}', '', '2025-01-15 12:35:01.415226+00', 1, '2025-01-15 12:00:01.414253+00', 1);
SELECT pg_catalog.setval('public.account_emailaddress_id_seq', 8, true);
SELECT pg_catalog.setval('public.account_emailconfirmation_id_seq', 1, false);
SELECT pg_catalog.setval('public.accounts_apikey_id_seq', 1, true);
SELECT pg_catalog.setval('public.accounts_user_groups_id_seq', 1, true);
SELECT pg_catalog.setval('public.accounts_user_id_seq', 9, true);
SELECT pg_catalog.setval('public.accounts_user_user_permissions_id_seq', 1, false);
SELECT pg_catalog.setval('public.auth_group_id_seq', 5, true);
SELECT pg_catalog.setval('public.auth_group_permissions_id_seq', 77, true);
SELECT pg_catalog.setval('public.auth_permission_id_seq', 151, true);
SELECT pg_catalog.setval('public.backoffice_staffrole_id_seq', 4, true);
SELECT pg_catalog.setval('public.branding_menulink_id_seq', 1, false);
SELECT pg_catalog.setval('public.branding_page_id_seq', 1, true);
SELECT pg_catalog.setval('public.catalog_brand_id_seq', 1, true);
SELECT pg_catalog.setval('public.catalog_collection_id_seq', 1, true);
SELECT pg_catalog.setval('public.catalog_collectionitem_id_seq', 1, true);
SELECT pg_catalog.setval('public.catalog_earlyaccess_id_seq', 1, true);
SELECT pg_catalog.setval('public.catalog_earlyaccesspass_id_seq', 1, false);
SELECT pg_catalog.setval('public.catalog_product_id_seq', 10, true);
SELECT pg_catalog.setval('public.catalog_productimage_id_seq', 2, true);
SELECT pg_catalog.setval('public.catalog_variant_id_seq', 14, true);
SELECT pg_catalog.setval('public.core_delivery_id_seq', 15, true);
SELECT pg_catalog.setval('public.core_deliveryattempt_id_seq', 14, true);
SELECT pg_catalog.setval('public.core_event_id_seq', 109, true);
SELECT pg_catalog.setval('public.core_webhookendpoint_id_seq', 1, true);
SELECT pg_catalog.setval('public.coupons_claim_id_seq', 2, true);
SELECT pg_catalog.setval('public.coupons_coupon_id_seq', 1, true);
SELECT pg_catalog.setval('public.django_admin_log_id_seq', 1, false);
SELECT pg_catalog.setval('public.django_content_type_id_seq', 80, true);
SELECT pg_catalog.setval('public.django_migrations_id_seq', 96, true);
SELECT pg_catalog.setval('public.drops_entry_id_seq', 4, true);
SELECT pg_catalog.setval('public.drops_place_id_seq', 2, true);
SELECT pg_catalog.setval('public.drops_raffle_id_seq', 2, true);
SELECT pg_catalog.setval('public.drops_reminder_id_seq', 1, true);
SELECT pg_catalog.setval('public.inventory_appliedcount_id_seq', 1, true);
SELECT pg_catalog.setval('public.inventory_bulkadjustment_id_seq', 1, false);
SELECT pg_catalog.setval('public.inventory_ledgerentry_id_seq', 90, true);
SELECT pg_catalog.setval('public.inventory_stock_id_seq', 12, true);
SELECT pg_catalog.setval('public.likes_like_id_seq', 3, true);
SELECT pg_catalog.setval('public.mfa_authenticator_id_seq', 2, true);
SELECT pg_catalog.setval('public.orders_cancellation_id_seq', 1, true);
SELECT pg_catalog.setval('public.orders_cancellationline_id_seq', 1, true);
SELECT pg_catalog.setval('public.orders_cartline_id_seq', 2, true);
SELECT pg_catalog.setval('public.orders_goodwillrefund_id_seq', 1, true);
SELECT pg_catalog.setval('public.orders_movedorder_id_seq', 1, false);
SELECT pg_catalog.setval('public.orders_order_id_seq', 30, true);
SELECT pg_catalog.setval('public.orders_orderline_id_seq', 39, true);
SELECT pg_catalog.setval('public.orders_pickbatch_id_seq', 1, false);
SELECT pg_catalog.setval('public.orders_purchaselimit_id_seq', 1, false);
SELECT pg_catalog.setval('public.orders_replacement_id_seq', 6, true);
SELECT pg_catalog.setval('public.orders_return_id_seq', 6, true);
SELECT pg_catalog.setval('public.orders_returnline_id_seq', 6, true);
SELECT pg_catalog.setval('public.orders_shipdatechange_id_seq', 1, false);
SELECT pg_catalog.setval('public.orders_shipment_id_seq', 14, true);
SELECT pg_catalog.setval('public.orders_shipmentline_id_seq', 15, true);
SELECT pg_catalog.setval('public.orders_shippingmethod_id_seq', 1, true);
SELECT pg_catalog.setval('public.orders_staffnote_id_seq', 1, false);
SELECT pg_catalog.setval('public.orders_surcharge_id_seq', 1, false);
SELECT pg_catalog.setval('public.orders_swap_id_seq', 1, false);
SELECT pg_catalog.setval('public.orders_taxrate_id_seq', 2, true);
SELECT pg_catalog.setval('public.orders_timelineentry_id_seq', 80, true);
SELECT pg_catalog.setval('public.orders_weightband_id_seq', 1, false);
SELECT pg_catalog.setval('public.payments_dispute_id_seq', 1, true);
SELECT pg_catalog.setval('public.payments_moneyentry_id_seq', 26, true);
SELECT pg_catalog.setval('public.payments_sandboxdispute_id_seq', 1, true);
SELECT pg_catalog.setval('public.privacy_erasure_id_seq', 1, false);
SELECT pg_catalog.setval('public.shop_fileimport_id_seq', 5, true);
ALTER TABLE ONLY public.account_emailaddress
    ADD CONSTRAINT account_emailaddress_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.account_emailaddress
    ADD CONSTRAINT account_emailaddress_user_id_email_987c8728_uniq UNIQUE (user_id, email);
ALTER TABLE ONLY public.account_emailconfirmation
    ADD CONSTRAINT account_emailconfirmation_key_key UNIQUE (key);
ALTER TABLE ONLY public.account_emailconfirmation
    ADD CONSTRAINT account_emailconfirmation_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.accounts_apikey
    ADD CONSTRAINT accounts_apikey_digest_key UNIQUE (digest);
ALTER TABLE ONLY public.accounts_apikey
    ADD CONSTRAINT accounts_apikey_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.accounts_confirmedelsewhere
    ADD CONSTRAINT accounts_confirmedelsewhere_pkey PRIMARY KEY (address_id);
ALTER TABLE ONLY public.accounts_user
    ADD CONSTRAINT accounts_user_email_key UNIQUE (email);
ALTER TABLE ONLY public.accounts_user_groups
    ADD CONSTRAINT accounts_user_groups_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.accounts_user_groups
    ADD CONSTRAINT accounts_user_groups_user_id_group_id_59c0b32f_uniq UNIQUE (user_id, group_id);
ALTER TABLE ONLY public.accounts_user
    ADD CONSTRAINT accounts_user_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.accounts_user_user_permissions
    ADD CONSTRAINT accounts_user_user_permi_user_id_permission_id_2ab516c2_uniq UNIQUE (user_id, permission_id);
ALTER TABLE ONLY public.accounts_user_user_permissions
    ADD CONSTRAINT accounts_user_user_permissions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.auth_group
    ADD CONSTRAINT auth_group_name_key UNIQUE (name);
ALTER TABLE ONLY public.auth_group_permissions
    ADD CONSTRAINT auth_group_permissions_group_id_permission_id_0cd325b0_uniq UNIQUE (group_id, permission_id);
ALTER TABLE ONLY public.auth_group_permissions
    ADD CONSTRAINT auth_group_permissions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.auth_group
    ADD CONSTRAINT auth_group_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.auth_permission
    ADD CONSTRAINT auth_permission_content_type_id_codename_01ab375a_uniq UNIQUE (content_type_id, codename);
ALTER TABLE ONLY public.auth_permission
    ADD CONSTRAINT auth_permission_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.backoffice_setupmark
    ADD CONSTRAINT backoffice_setupmark_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.backoffice_staffrole
    ADD CONSTRAINT backoffice_staffrole_group_id_key UNIQUE (group_id);
ALTER TABLE ONLY public.backoffice_staffrole
    ADD CONSTRAINT backoffice_staffrole_name_key UNIQUE (name);
ALTER TABLE ONLY public.backoffice_staffrole
    ADD CONSTRAINT backoffice_staffrole_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.branding_branding
    ADD CONSTRAINT branding_branding_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.branding_consent
    ADD CONSTRAINT branding_consent_pkey PRIMARY KEY (user_id);
ALTER TABLE ONLY public.branding_menulink
    ADD CONSTRAINT branding_menulink_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.branding_page
    ADD CONSTRAINT branding_page_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.branding_page
    ADD CONSTRAINT branding_page_slug_key UNIQUE (slug);
ALTER TABLE ONLY public.branding_termsversion
    ADD CONSTRAINT branding_termsversion_pkey PRIMARY KEY (number);
ALTER TABLE ONLY public.catalog_brand
    ADD CONSTRAINT catalog_brand_name_key UNIQUE (name);
ALTER TABLE ONLY public.catalog_brand
    ADD CONSTRAINT catalog_brand_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.catalog_collection
    ADD CONSTRAINT catalog_collection_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.catalog_collection
    ADD CONSTRAINT catalog_collection_slug_key UNIQUE (slug);
ALTER TABLE ONLY public.catalog_collectionitem
    ADD CONSTRAINT catalog_collectionitem_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.catalog_earlyaccess
    ADD CONSTRAINT catalog_earlyaccess_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.catalog_earlyaccess
    ADD CONSTRAINT catalog_earlyaccess_product_id_key UNIQUE (product_id);
ALTER TABLE ONLY public.catalog_earlyaccesspass
    ADD CONSTRAINT catalog_earlyaccesspass_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.catalog_product
    ADD CONSTRAINT catalog_product_handle_key UNIQUE (handle);
ALTER TABLE ONLY public.catalog_product
    ADD CONSTRAINT catalog_product_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.catalog_productimage
    ADD CONSTRAINT catalog_productimage_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.catalog_variant
    ADD CONSTRAINT catalog_variant_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.core_delivery
    ADD CONSTRAINT core_delivery_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.core_deliveryattempt
    ADD CONSTRAINT core_deliveryattempt_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.core_event
    ADD CONSTRAINT core_event_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.core_formsubmission
    ADD CONSTRAINT core_formsubmission_pkey PRIMARY KEY (token);
ALTER TABLE ONLY public.core_storedcurrency
    ADD CONSTRAINT core_storedcurrency_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.core_trackedupload
    ADD CONSTRAINT core_trackedupload_pkey PRIMARY KEY (path);
ALTER TABLE ONLY public.core_webhookendpoint
    ADD CONSTRAINT core_webhookendpoint_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.inventory_appliedcount
    ADD CONSTRAINT count_applied_once UNIQUE (stock_id, expected);
ALTER TABLE ONLY public.coupons_claim
    ADD CONSTRAINT coupons_claim_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.coupons_coupon
    ADD CONSTRAINT coupons_coupon_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.payments_dispute
    ADD CONSTRAINT dispute_once UNIQUE (payment_id, reference);
ALTER TABLE ONLY public.django_admin_log
    ADD CONSTRAINT django_admin_log_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.django_content_type
    ADD CONSTRAINT django_content_type_app_label_model_76bd3d3b_uniq UNIQUE (app_label, model);
ALTER TABLE ONLY public.django_content_type
    ADD CONSTRAINT django_content_type_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.django_migrations
    ADD CONSTRAINT django_migrations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.django_session
    ADD CONSTRAINT django_session_pkey PRIMARY KEY (session_key);
ALTER TABLE ONLY public.drops_entry
    ADD CONSTRAINT drops_entry_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.drops_place
    ADD CONSTRAINT drops_place_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.drops_raffle
    ADD CONSTRAINT drops_raffle_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.drops_reminder
    ADD CONSTRAINT drops_reminder_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.inventory_appliedcount
    ADD CONSTRAINT inventory_appliedcount_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.inventory_bulkadjustment
    ADD CONSTRAINT inventory_bulkadjustment_cause_key UNIQUE (cause);
ALTER TABLE ONLY public.inventory_bulkadjustment
    ADD CONSTRAINT inventory_bulkadjustment_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.inventory_ledgerentry
    ADD CONSTRAINT inventory_ledgerentry_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.inventory_stock
    ADD CONSTRAINT inventory_stock_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.inventory_ledgerentry
    ADD CONSTRAINT ledger_once_per_cause UNIQUE (stock_id, operation, cause);
ALTER TABLE ONLY public.likes_like
    ADD CONSTRAINT likes_like_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.mfa_authenticator
    ADD CONSTRAINT mfa_authenticator_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.payments_moneyentry
    ADD CONSTRAINT money_booked_once UNIQUE NULLS NOT DISTINCT (payment_id, refund_id, dispute_id, kind);
ALTER TABLE ONLY public.catalog_collectionitem
    ADD CONSTRAINT once_in_a_collection UNIQUE (collection_id, product_id);
ALTER TABLE ONLY public.orders_weightband
    ADD CONSTRAINT one_band_per_weight UNIQUE (method_id, up_to_grams) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_cancellation
    ADD CONSTRAINT one_cancellation_per_request UNIQUE (order_id, request_id);
ALTER TABLE ONLY public.orders_cartline
    ADD CONSTRAINT one_cart_line_per_variant UNIQUE (customer_id, variant_id);
ALTER TABLE ONLY public.coupons_claim
    ADD CONSTRAINT one_claim_per_customer UNIQUE (customer_id, coupon_id);
ALTER TABLE ONLY public.catalog_earlyaccesspass
    ADD CONSTRAINT one_early_access_pass UNIQUE (early_access_id, customer_id);
ALTER TABLE ONLY public.drops_entry
    ADD CONSTRAINT one_entry_per_customer UNIQUE (raffle_id, customer_id);
ALTER TABLE ONLY public.orders_goodwillrefund
    ADD CONSTRAINT one_goodwillrefund_per_request UNIQUE (order_id, request_id);
ALTER TABLE ONLY public.likes_like
    ADD CONSTRAINT one_like_per_target UNIQUE (user_id, target_type, target_id);
ALTER TABLE ONLY public.orders_purchaselimit
    ADD CONSTRAINT one_limit_row UNIQUE (customer_id, product_id);
ALTER TABLE ONLY public.orders_order
    ADD CONSTRAINT one_order_per_request UNIQUE (customer_id, request_id);
ALTER TABLE ONLY public.drops_reminder
    ADD CONSTRAINT one_reminder UNIQUE (product_id, customer_id);
ALTER TABLE ONLY public.orders_replacement
    ADD CONSTRAINT one_replacement_per_request UNIQUE (order_id, request_id);
ALTER TABLE ONLY public.orders_return
    ADD CONSTRAINT one_return_per_request UNIQUE (order_id, request_id);
ALTER TABLE ONLY public.orders_shipdatechange
    ADD CONSTRAINT one_ship_date_per_request UNIQUE (product_id, request_id);
ALTER TABLE ONLY public.orders_shipment
    ADD CONSTRAINT one_shipment_per_request UNIQUE (order_id, request_id);
ALTER TABLE ONLY public.orders_staffnote
    ADD CONSTRAINT one_staffnote_per_request UNIQUE (order_id, request_id);
ALTER TABLE ONLY public.orders_swap
    ADD CONSTRAINT one_swap_per_request UNIQUE (order_id, request_id);
ALTER TABLE ONLY public.orders_taxrate
    ADD CONSTRAINT one_tax_rate_per_place UNIQUE (country, postal_prefix, region);
ALTER TABLE ONLY public.orders_movedorder
    ADD CONSTRAINT order_moved_once UNIQUE (change_id, order_id);
ALTER TABLE ONLY public.orders_cancellation
    ADD CONSTRAINT orders_cancellation_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.orders_cancellationline
    ADD CONSTRAINT orders_cancellationline_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.orders_cartline
    ADD CONSTRAINT orders_cartline_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.orders_goodwillrefund
    ADD CONSTRAINT orders_goodwillrefund_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.orders_movedorder
    ADD CONSTRAINT orders_movedorder_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.orders_order
    ADD CONSTRAINT orders_order_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.orders_orderidentity
    ADD CONSTRAINT orders_orderidentity_pkey PRIMARY KEY (order_id);
ALTER TABLE ONLY public.orders_orderline
    ADD CONSTRAINT orders_orderline_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.orders_pickbatch
    ADD CONSTRAINT orders_pickbatch_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.orders_pickbatch
    ADD CONSTRAINT orders_pickbatch_request_id_key UNIQUE (request_id);
ALTER TABLE ONLY public.orders_pickedline
    ADD CONSTRAINT orders_pickedline_pkey PRIMARY KEY (line_id);
ALTER TABLE ONLY public.orders_purchaselimit
    ADD CONSTRAINT orders_purchaselimit_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.orders_replacement
    ADD CONSTRAINT orders_replacement_for_return_id_key UNIQUE (for_return_id);
ALTER TABLE ONLY public.orders_replacement
    ADD CONSTRAINT orders_replacement_new_order_id_key UNIQUE (new_order_id);
ALTER TABLE ONLY public.orders_replacement
    ADD CONSTRAINT orders_replacement_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.orders_return
    ADD CONSTRAINT orders_return_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.orders_returnline
    ADD CONSTRAINT orders_returnline_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.orders_savedaddress
    ADD CONSTRAINT orders_savedaddress_pkey PRIMARY KEY (customer_id);
ALTER TABLE ONLY public.orders_shipdatechange
    ADD CONSTRAINT orders_shipdatechange_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.orders_shipment
    ADD CONSTRAINT orders_shipment_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.orders_shipmentline
    ADD CONSTRAINT orders_shipmentline_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.orders_shippingmethod
    ADD CONSTRAINT orders_shippingmethod_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.orders_staffnote
    ADD CONSTRAINT orders_staffnote_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.orders_surcharge
    ADD CONSTRAINT orders_surcharge_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.orders_swap
    ADD CONSTRAINT orders_swap_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.orders_taxrate
    ADD CONSTRAINT orders_taxrate_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.orders_timelineentry
    ADD CONSTRAINT orders_timelineentry_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.orders_weightband
    ADD CONSTRAINT orders_weightband_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.payments_dispute
    ADD CONSTRAINT payments_dispute_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.payments_moneyentry
    ADD CONSTRAINT payments_moneyentry_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.payments_payment
    ADD CONSTRAINT payments_payment_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.payments_refund
    ADD CONSTRAINT payments_refund_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.payments_sandboxcharge
    ADD CONSTRAINT payments_sandboxcharge_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.payments_sandboxdispute
    ADD CONSTRAINT payments_sandboxdispute_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.payments_sandboxrefund
    ADD CONSTRAINT payments_sandboxrefund_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.privacy_erasure
    ADD CONSTRAINT privacy_erasure_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.shop_fileimport
    ADD CONSTRAINT shop_fileimport_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.waiting_room_outage
    ADD CONSTRAINT waiting_room_outage_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.waiting_room_turn
    ADD CONSTRAINT waiting_room_turn_pkey PRIMARY KEY (id);
CREATE INDEX account_emailaddress_email_03be32b2 ON public.account_emailaddress USING btree (email);
CREATE INDEX account_emailaddress_email_03be32b2_like ON public.account_emailaddress USING btree (email varchar_pattern_ops);
CREATE INDEX account_emailaddress_user_id_2c513194 ON public.account_emailaddress USING btree (user_id);
CREATE INDEX account_emailconfirmation_email_address_id_5b7f8c58 ON public.account_emailconfirmation USING btree (email_address_id);
CREATE INDEX account_emailconfirmation_key_f43612bd_like ON public.account_emailconfirmation USING btree (key varchar_pattern_ops);
CREATE INDEX account_search ON public.accounts_user USING gin (public.orders_search_fragments(public.orders_search_fold((email)::text))) WITH (gin_pending_list_limit='64') WHERE (email IS NOT NULL);
CREATE INDEX accounts_apikey_digest_b02b5264_like ON public.accounts_apikey USING btree (digest varchar_pattern_ops);
CREATE INDEX accounts_apikey_user_id_bd902026 ON public.accounts_apikey USING btree (user_id);
CREATE INDEX accounts_user_email_b2644a56_like ON public.accounts_user USING btree (email varchar_pattern_ops);
CREATE INDEX accounts_user_groups_group_id_bd11a704 ON public.accounts_user_groups USING btree (group_id);
CREATE INDEX accounts_user_groups_user_id_52b62117 ON public.accounts_user_groups USING btree (user_id);
CREATE INDEX accounts_user_user_permissions_permission_id_113bb443 ON public.accounts_user_user_permissions USING btree (permission_id);
CREATE INDEX accounts_user_user_permissions_user_id_e4f0a161 ON public.accounts_user_user_permissions USING btree (user_id);
CREATE INDEX auth_group_name_a6ea08ec_like ON public.auth_group USING btree (name varchar_pattern_ops);
CREATE INDEX auth_group_permissions_group_id_b120cbf9 ON public.auth_group_permissions USING btree (group_id);
CREATE INDEX auth_group_permissions_permission_id_84c5c92e ON public.auth_group_permissions USING btree (permission_id);
CREATE INDEX auth_permission_content_type_id_2f476e4b ON public.auth_permission USING btree (content_type_id);
CREATE INDEX backoffice_setupmark_name_19d61b15_like ON public.backoffice_setupmark USING btree (name varchar_pattern_ops);
CREATE INDEX backoffice_staffrole_name_af15ba84_like ON public.backoffice_staffrole USING btree (name varchar_pattern_ops);
CREATE INDEX branding_menulink_branding_id_8be0a072 ON public.branding_menulink USING btree (branding_id);
CREATE INDEX branding_page_slug_5bbeebf8_like ON public.branding_page USING btree (slug varchar_pattern_ops);
CREATE INDEX catalog_brand_name_ea62c47f_like ON public.catalog_brand USING btree (name varchar_pattern_ops);
CREATE INDEX catalog_collection_slug_233fbd4d_like ON public.catalog_collection USING btree (slug varchar_pattern_ops);
CREATE INDEX catalog_collectionitem_product_id_f2885192 ON public.catalog_collectionitem USING btree (product_id);
CREATE INDEX catalog_earlyaccesspass_customer_id_b833e724 ON public.catalog_earlyaccesspass USING btree (customer_id);
CREATE INDEX catalog_earlyaccesspass_early_access_id_322082ba ON public.catalog_earlyaccesspass USING btree (early_access_id);
CREATE INDEX catalog_product_brand_id_bb0c7890 ON public.catalog_product USING btree (brand_id);
CREATE INDEX catalog_product_handle_31ef88e7_like ON public.catalog_product USING btree (handle varchar_pattern_ops);
CREATE INDEX catalog_productimage_product_id_1f42dd8c ON public.catalog_productimage USING btree (product_id);
CREATE INDEX catalog_variant_product_id_8a21d193 ON public.catalog_variant USING btree (product_id);
CREATE INDEX catalog_variant_relinked_at_20ac9e5b ON public.catalog_variant USING btree (relinked_at);
CREATE INDEX catalog_variant_sku_92777037 ON public.catalog_variant USING btree (sku);
CREATE INDEX catalog_variant_sku_92777037_like ON public.catalog_variant USING btree (sku varchar_pattern_ops);
CREATE INDEX catalog_variant_stock_id_054f34ff ON public.catalog_variant USING btree (stock_id);
CREATE INDEX core_delivery_endpoint_id_57f027d5 ON public.core_delivery USING btree (endpoint_id);
CREATE INDEX core_delivery_event_id_b08c48a1 ON public.core_delivery USING btree (event_id);
CREATE INDEX core_deliveryattempt_delivery_id_808a18e1 ON public.core_deliveryattempt USING btree (delivery_id);
CREATE INDEX core_trackedupload_path_54643efe_like ON public.core_trackedupload USING btree (path varchar_pattern_ops);
CREATE UNIQUE INDEX coupon_code_any_case ON public.coupons_coupon USING btree (upper((code)::text));
CREATE INDEX coupons_claim_coupon_id_74d4631a ON public.coupons_claim USING btree (coupon_id);
CREATE INDEX delivery_due ON public.core_delivery USING btree (due_at) WHERE ((status)::text = 'pending'::text);
CREATE INDEX delivery_failed ON public.core_delivery USING btree (id) WHERE ((status)::text = 'failed'::text);
CREATE INDEX django_admin_log_content_type_id_c4bce8eb ON public.django_admin_log USING btree (content_type_id);
CREATE INDEX django_admin_log_user_id_c564eba6 ON public.django_admin_log USING btree (user_id);
CREATE INDEX django_session_expire_date_a5c62663 ON public.django_session USING btree (expire_date);
CREATE INDEX django_session_session_key_c0390e0f_like ON public.django_session USING btree (session_key varchar_pattern_ops);
CREATE INDEX drops_entry_customer_id_7a217ac2 ON public.drops_entry USING btree (customer_id);
CREATE INDEX drops_entry_variant_id_6a098666 ON public.drops_entry USING btree (variant_id);
CREATE INDEX drops_place_customer_id_accaf6d0 ON public.drops_place USING btree (customer_id);
CREATE INDEX drops_place_variant_id_9664cfec ON public.drops_place USING btree (variant_id);
CREATE INDEX drops_raffle_product_id_5451d46d ON public.drops_raffle USING btree (product_id);
CREATE INDEX drops_reminder_customer_id_77544a49 ON public.drops_reminder USING btree (customer_id);
CREATE INDEX entry_by_address_key ON public.drops_entry USING btree (raffle_id, address_key) WHERE (NOT (address_key = ''::text));
CREATE INDEX entry_by_email_key ON public.drops_entry USING btree (raffle_id, email_key) WHERE (NOT (email_key = ''::text));
CREATE INDEX entry_by_phone_key ON public.drops_entry USING btree (raffle_id, phone_key) WHERE (NOT (phone_key = ''::text));
CREATE INDEX entry_by_rank ON public.drops_entry USING btree (raffle_id, rank) WHERE (rank IS NOT NULL);
CREATE INDEX entry_mail_due ON public.drops_entry USING btree (stage, notify_at) WHERE (notify_at IS NOT NULL);
CREATE INDEX entry_next_in_rank ON public.drops_entry USING btree (raffle_id, variant_id, rank) WHERE ((rank IS NOT NULL) AND ((stage)::text = 'waiting'::text));
CREATE INDEX entry_offers ON public.drops_entry USING btree (order_id) WHERE (order_id IS NOT NULL);
CREATE INDEX erasure_unfinished ON public.privacy_erasure USING btree (id) WHERE (finished_at IS NULL);
CREATE INDEX event_undispatched ON public.core_event USING btree (id) WHERE (dispatched_at IS NULL);
CREATE INDEX identity_by_address ON public.orders_orderidentity USING btree (address);
CREATE INDEX identity_by_email ON public.orders_orderidentity USING btree (email);
CREATE INDEX identity_by_phone ON public.orders_orderidentity USING btree (phone);
CREATE INDEX inventory_bulkadjustment_cause_fad703c9_like ON public.inventory_bulkadjustment USING btree (cause varchar_pattern_ops);
CREATE INDEX ledger_adjustment_cause ON public.inventory_ledgerentry USING btree (cause) WHERE ((operation)::text = 'adjust'::text);
CREATE INDEX ledger_by_time ON public.inventory_ledgerentry USING btree (created_at);
CREATE INDEX like_by_target ON public.likes_like USING btree (target_type, target_id);
CREATE INDEX line_search ON public.orders_orderline USING gin (public.orders_search_keys(public.orders_search_fold((sku)::text), order_id)) WITH (gin_pending_list_limit='64');
CREATE INDEX mfa_authenticator_user_id_0c3a50c0 ON public.mfa_authenticator USING btree (user_id);
CREATE UNIQUE INDEX one_live_order_per_claim ON public.orders_order USING btree (coupon_claim_id) WHERE ((coupon_claim_id IS NOT NULL) AND ((status)::text = ANY ((ARRAY['pending'::character varying, 'paid'::character varying, 'packing'::character varying, 'shipped'::character varying])::text[])));
CREATE UNIQUE INDEX one_live_payment ON public.payments_payment USING btree (subject) WHERE (((status)::text = 'processing'::text) OR applied);
CREATE UNIQUE INDEX one_open_ship_date_change ON public.orders_shipdatechange USING btree (product_id) WHERE (finished_at IS NULL);
CREATE UNIQUE INDEX one_page_per_role ON public.branding_page USING btree (role) WHERE (NOT ((role)::text = ''::text));
CREATE UNIQUE INDEX one_place_per_customer ON public.drops_place USING btree (variant_id, customer_id) WHERE ((stage)::text = 'waiting'::text);
CREATE UNIQUE INDEX one_running_raffle ON public.drops_raffle USING btree (product_id) WHERE (finished_at IS NULL);
CREATE INDEX order_by_claim ON public.orders_order USING btree (coupon_claim_id) WHERE (coupon_claim_id IS NOT NULL);
CREATE INDEX order_by_customer ON public.orders_order USING btree (customer_id, id);
CREATE INDEX order_by_email ON public.orders_order USING btree (email);
CREATE INDEX order_by_payday ON public.orders_order USING btree (paid_at) WHERE (paid_at IS NOT NULL);
CREATE INDEX order_by_status ON public.orders_order USING btree (status, id);
CREATE INDEX order_by_update ON public.orders_order USING btree (updated_at, id);
CREATE INDEX order_flagged ON public.orders_order USING btree (id) WHERE (NOT ((flag)::text = ''::text));
CREATE INDEX order_holds ON public.orders_order USING btree (expires_at) WHERE ((status)::text = 'pending'::text);
CREATE INDEX order_search ON public.orders_order USING gin (public.orders_search_keys(public.orders_search_text(id, (email)::text, address), id)) WITH (gin_pending_list_limit='64') WHERE (NOT ((status)::text = 'pending'::text));
CREATE INDEX orders_cancellationline_cancellation_id_656e300f ON public.orders_cancellationline USING btree (cancellation_id);
CREATE INDEX orders_cancellationline_line_id_3bfd6df1 ON public.orders_cancellationline USING btree (line_id);
CREATE INDEX orders_cartline_variant_id_88b6307b ON public.orders_cartline USING btree (variant_id);
CREATE INDEX orders_movedorder_order_id_01a91813 ON public.orders_movedorder USING btree (order_id);
CREATE INDEX orders_orderline_order_id_17f8f3ef ON public.orders_orderline USING btree (order_id);
CREATE INDEX orders_orderline_variant_id_0aa9a0d5 ON public.orders_orderline USING btree (variant_id);
CREATE INDEX orders_pickedline_batch_id_a3e5ac47 ON public.orders_pickedline USING btree (batch_id);
CREATE INDEX orders_purchaselimit_product_id_4f9c1b73 ON public.orders_purchaselimit USING btree (product_id);
CREATE INDEX orders_return_status_6eebf9ee ON public.orders_return USING btree (status);
CREATE INDEX orders_return_status_6eebf9ee_like ON public.orders_return USING btree (status varchar_pattern_ops);
CREATE INDEX orders_returnline_exchange_for_id_607460dd ON public.orders_returnline USING btree (exchange_for_id);
CREATE INDEX orders_returnline_line_id_16b08051 ON public.orders_returnline USING btree (line_id);
CREATE INDEX orders_returnline_returned_in_id_a8215c37 ON public.orders_returnline USING btree (returned_in_id);
CREATE INDEX orders_shipmentline_line_id_199620aa ON public.orders_shipmentline USING btree (line_id);
CREATE INDEX orders_shipmentline_shipment_id_fa484a42 ON public.orders_shipmentline USING btree (shipment_id);
CREATE INDEX orders_surcharge_method_id_8401ebc4 ON public.orders_surcharge USING btree (method_id);
CREATE INDEX orders_swap_line_id_1bb6db0d ON public.orders_swap USING btree (line_id);
CREATE INDEX orders_swap_old_variant_id_3156cf3e ON public.orders_swap USING btree (old_variant_id);
CREATE INDEX orders_timelineentry_order_id_dc065817 ON public.orders_timelineentry USING btree (order_id);
CREATE UNIQUE INDEX outside_refund_once ON public.payments_refund USING btree (reference, payment_id) WHERE (((cause)::text ~~ 'outside:%'::text) AND (NOT ((reference)::text = ''::text)));
CREATE INDEX parcel_search ON public.orders_shipment USING gin (public.orders_search_keys(public.orders_search_spellings((tracking_number)::text), order_id)) WITH (gin_pending_list_limit='64');
CREATE INDEX payment_attention ON public.payments_payment USING btree (created_at) WHERE (NOT (attention = ''::text));
CREATE INDEX payment_due ON public.payments_payment USING btree (ask_at) WHERE (NOT (ask_at IS NULL));
CREATE UNIQUE INDEX payment_reference_once ON public.payments_payment USING btree (gateway, reference) WHERE (NOT ((reference)::text = ''::text));
CREATE INDEX payments_moneyentry_booked_at_e81f20cc ON public.payments_moneyentry USING btree (booked_at);
CREATE INDEX payments_moneyentry_refund_id_c3facabd ON public.payments_moneyentry USING btree (refund_id);
CREATE INDEX payments_payment_subject_34d0934b ON public.payments_payment USING btree (subject);
CREATE INDEX payments_refund_payment_id_a70693f7 ON public.payments_refund USING btree (payment_id);
CREATE INDEX payments_sandboxdispute_charge_id_b5fd1b02 ON public.payments_sandboxdispute USING btree (charge_id);
CREATE INDEX payments_sandboxrefund_charge_id_68665b60 ON public.payments_sandboxrefund USING btree (charge_id);
CREATE INDEX place_in_line ON public.drops_place USING btree (stock_id, id) WHERE ((stage)::text = 'waiting'::text);
CREATE INDEX place_mail_due ON public.drops_place USING btree (stage, notify_at) WHERE (notify_at IS NOT NULL);
CREATE INDEX place_offers ON public.drops_place USING btree (order_id) WHERE (order_id IS NOT NULL);
CREATE INDEX product_by_age ON public.catalog_product USING btree (created_at, id);
CREATE INDEX product_by_category ON public.catalog_product USING btree (upper((category)::text));
CREATE INDEX product_by_price ON public.catalog_product USING btree (lowest_price, id);
CREATE INDEX product_by_tag ON public.catalog_product USING gin (((regexp_split_to_array(lower(btrim(tags)), '\s*,\s*'::text))::character varying(255)[]));
CREATE INDEX product_drops ON public.catalog_product USING btree (id) WHERE ((sale_starts_at IS NOT NULL) OR (admit_per_minute IS NOT NULL));
CREATE INDEX product_search ON public.catalog_product USING gin (search_text public.gin_trgm_ops);
CREATE INDEX refund_attention ON public.payments_refund USING btree (created_at) WHERE (NOT (attention = ''::text));
CREATE INDEX refund_due ON public.payments_refund USING btree (ask_at) WHERE (NOT (ask_at IS NULL));
CREATE UNIQUE INDEX refund_once_per_cause ON public.payments_refund USING btree (payment_id, cause) WHERE (NOT ((status)::text = 'failed'::text));
CREATE INDEX shop_fileimport_uploaded_by_id_b66db0d5 ON public.shop_fileimport USING btree (uploaded_by_id);
CREATE INDEX turn_by_product ON public.waiting_room_turn USING btree (product_id, ends_at);
CREATE UNIQUE INDEX unique_authenticator_type ON public.mfa_authenticator USING btree (user_id, type) WHERE ((type)::text = ANY ((ARRAY['totp'::character varying, 'recovery_codes'::character varying])::text[]));
CREATE UNIQUE INDEX unique_primary_email ON public.account_emailaddress USING btree (user_id, "primary") WHERE "primary";
CREATE UNIQUE INDEX unique_verified_email ON public.account_emailaddress USING btree (email) WHERE verified;
CREATE UNIQUE INDEX user_email_any_case ON public.accounts_user USING btree (lower((email)::text));
CREATE INDEX waiting_room_turn_customer_id_88d314a0 ON public.waiting_room_turn USING btree (customer_id);
CREATE TRIGGER stock_crossing AFTER UPDATE ON public.inventory_stock FOR EACH ROW WHEN (((old.total > ((old.reserved + old.sold) + old.waiting)) <> (new.total > ((new.reserved + new.sold) + new.waiting)))) EXECUTE FUNCTION public.catalog_announce_stock();
ALTER TABLE ONLY public.account_emailaddress
    ADD CONSTRAINT account_emailaddress_user_id_2c513194_fk_accounts_user_id FOREIGN KEY (user_id) REFERENCES public.accounts_user(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.account_emailconfirmation
    ADD CONSTRAINT account_emailconfirm_email_address_id_5b7f8c58_fk_account_e FOREIGN KEY (email_address_id) REFERENCES public.account_emailaddress(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.accounts_apikey
    ADD CONSTRAINT accounts_apikey_user_id_bd902026_fk_accounts_user_id FOREIGN KEY (user_id) REFERENCES public.accounts_user(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.accounts_confirmedelsewhere
    ADD CONSTRAINT accounts_confirmedel_address_id_48e6b41d_fk_account_e FOREIGN KEY (address_id) REFERENCES public.account_emailaddress(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.accounts_user_groups
    ADD CONSTRAINT accounts_user_groups_group_id_bd11a704_fk_auth_group_id FOREIGN KEY (group_id) REFERENCES public.auth_group(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.accounts_user_groups
    ADD CONSTRAINT accounts_user_groups_user_id_52b62117_fk_accounts_user_id FOREIGN KEY (user_id) REFERENCES public.accounts_user(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.accounts_user_user_permissions
    ADD CONSTRAINT accounts_user_user_p_permission_id_113bb443_fk_auth_perm FOREIGN KEY (permission_id) REFERENCES public.auth_permission(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.accounts_user_user_permissions
    ADD CONSTRAINT accounts_user_user_p_user_id_e4f0a161_fk_accounts_ FOREIGN KEY (user_id) REFERENCES public.accounts_user(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.auth_group_permissions
    ADD CONSTRAINT auth_group_permissio_permission_id_84c5c92e_fk_auth_perm FOREIGN KEY (permission_id) REFERENCES public.auth_permission(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.auth_group_permissions
    ADD CONSTRAINT auth_group_permissions_group_id_b120cbf9_fk_auth_group_id FOREIGN KEY (group_id) REFERENCES public.auth_group(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.auth_permission
    ADD CONSTRAINT auth_permission_content_type_id_2f476e4b_fk_django_co FOREIGN KEY (content_type_id) REFERENCES public.django_content_type(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.backoffice_staffrole
    ADD CONSTRAINT backoffice_staffrole_group_id_9af80518_fk_auth_group_id FOREIGN KEY (group_id) REFERENCES public.auth_group(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.branding_consent
    ADD CONSTRAINT branding_consent_user_id_06e6b853_fk_accounts_user_id FOREIGN KEY (user_id) REFERENCES public.accounts_user(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.branding_consent
    ADD CONSTRAINT branding_consent_version_id_0eafe824_fk_branding_ FOREIGN KEY (version_id) REFERENCES public.branding_termsversion(number) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.branding_menulink
    ADD CONSTRAINT branding_menulink_branding_id_8be0a072_fk_branding_branding_id FOREIGN KEY (branding_id) REFERENCES public.branding_branding(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.catalog_collectionitem
    ADD CONSTRAINT catalog_collectionit_collection_id_17cb7239_fk_catalog_c FOREIGN KEY (collection_id) REFERENCES public.catalog_collection(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.catalog_collectionitem
    ADD CONSTRAINT catalog_collectionit_product_id_f2885192_fk_catalog_p FOREIGN KEY (product_id) REFERENCES public.catalog_product(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.catalog_earlyaccess
    ADD CONSTRAINT catalog_earlyaccess_product_id_5bbb8630_fk_catalog_product_id FOREIGN KEY (product_id) REFERENCES public.catalog_product(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.catalog_earlyaccesspass
    ADD CONSTRAINT catalog_earlyaccessp_customer_id_b833e724_fk_accounts_ FOREIGN KEY (customer_id) REFERENCES public.accounts_user(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.catalog_earlyaccesspass
    ADD CONSTRAINT catalog_earlyaccessp_early_access_id_322082ba_fk_catalog_e FOREIGN KEY (early_access_id) REFERENCES public.catalog_earlyaccess(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.catalog_product
    ADD CONSTRAINT catalog_product_brand_id_bb0c7890_fk_catalog_brand_id FOREIGN KEY (brand_id) REFERENCES public.catalog_brand(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.catalog_productimage
    ADD CONSTRAINT catalog_productimage_product_id_1f42dd8c_fk_catalog_product_id FOREIGN KEY (product_id) REFERENCES public.catalog_product(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.catalog_variant
    ADD CONSTRAINT catalog_variant_product_id_8a21d193_fk_catalog_product_id FOREIGN KEY (product_id) REFERENCES public.catalog_product(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.catalog_variant
    ADD CONSTRAINT catalog_variant_stock_id_054f34ff_fk_inventory_stock_id FOREIGN KEY (stock_id) REFERENCES public.inventory_stock(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.core_delivery
    ADD CONSTRAINT core_delivery_endpoint_id_57f027d5_fk_core_webhookendpoint_id FOREIGN KEY (endpoint_id) REFERENCES public.core_webhookendpoint(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.core_delivery
    ADD CONSTRAINT core_delivery_event_id_b08c48a1_fk_core_event_id FOREIGN KEY (event_id) REFERENCES public.core_event(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.core_deliveryattempt
    ADD CONSTRAINT core_deliveryattempt_delivery_id_808a18e1_fk_core_delivery_id FOREIGN KEY (delivery_id) REFERENCES public.core_delivery(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.coupons_claim
    ADD CONSTRAINT coupons_claim_coupon_id_74d4631a_fk_coupons_coupon_id FOREIGN KEY (coupon_id) REFERENCES public.coupons_coupon(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.coupons_claim
    ADD CONSTRAINT coupons_claim_customer_id_012fb090_fk_accounts_user_id FOREIGN KEY (customer_id) REFERENCES public.accounts_user(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.django_admin_log
    ADD CONSTRAINT django_admin_log_content_type_id_c4bce8eb_fk_django_co FOREIGN KEY (content_type_id) REFERENCES public.django_content_type(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.django_admin_log
    ADD CONSTRAINT django_admin_log_user_id_c564eba6_fk_accounts_user_id FOREIGN KEY (user_id) REFERENCES public.accounts_user(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.drops_entry
    ADD CONSTRAINT drops_entry_customer_id_7a217ac2_fk_accounts_user_id FOREIGN KEY (customer_id) REFERENCES public.accounts_user(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.drops_entry
    ADD CONSTRAINT drops_entry_order_id_0db6a4ad_fk_orders_order_id FOREIGN KEY (order_id) REFERENCES public.orders_order(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.drops_entry
    ADD CONSTRAINT drops_entry_raffle_id_4fa5aa2f_fk_drops_raffle_id FOREIGN KEY (raffle_id) REFERENCES public.drops_raffle(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.drops_entry
    ADD CONSTRAINT drops_entry_variant_id_6a098666_fk_catalog_variant_id FOREIGN KEY (variant_id) REFERENCES public.catalog_variant(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.drops_place
    ADD CONSTRAINT drops_place_customer_id_accaf6d0_fk_accounts_user_id FOREIGN KEY (customer_id) REFERENCES public.accounts_user(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.drops_place
    ADD CONSTRAINT drops_place_order_id_0706b6cc_fk_orders_order_id FOREIGN KEY (order_id) REFERENCES public.orders_order(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.drops_place
    ADD CONSTRAINT drops_place_stock_id_8ac554f3_fk_inventory_stock_id FOREIGN KEY (stock_id) REFERENCES public.inventory_stock(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.drops_place
    ADD CONSTRAINT drops_place_variant_id_9664cfec_fk_catalog_variant_id FOREIGN KEY (variant_id) REFERENCES public.catalog_variant(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.drops_raffle
    ADD CONSTRAINT drops_raffle_product_id_5451d46d_fk_catalog_product_id FOREIGN KEY (product_id) REFERENCES public.catalog_product(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.drops_reminder
    ADD CONSTRAINT drops_reminder_customer_id_77544a49_fk_accounts_user_id FOREIGN KEY (customer_id) REFERENCES public.accounts_user(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.drops_reminder
    ADD CONSTRAINT drops_reminder_product_id_f990b030_fk_catalog_product_id FOREIGN KEY (product_id) REFERENCES public.catalog_product(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.inventory_appliedcount
    ADD CONSTRAINT inventory_appliedcount_stock_id_7d3fcc18_fk_inventory_stock_id FOREIGN KEY (stock_id) REFERENCES public.inventory_stock(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.inventory_ledgerentry
    ADD CONSTRAINT inventory_ledgerentry_stock_id_1627cd93_fk_inventory_stock_id FOREIGN KEY (stock_id) REFERENCES public.inventory_stock(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.likes_like
    ADD CONSTRAINT likes_like_user_id_aae4c421_fk_accounts_user_id FOREIGN KEY (user_id) REFERENCES public.accounts_user(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.mfa_authenticator
    ADD CONSTRAINT mfa_authenticator_user_id_0c3a50c0_fk_accounts_user_id FOREIGN KEY (user_id) REFERENCES public.accounts_user(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_cancellation
    ADD CONSTRAINT orders_cancellation_order_id_d4fb1677_fk_orders_order_id FOREIGN KEY (order_id) REFERENCES public.orders_order(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_cancellationline
    ADD CONSTRAINT orders_cancellationl_cancellation_id_656e300f_fk_orders_ca FOREIGN KEY (cancellation_id) REFERENCES public.orders_cancellation(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_cancellationline
    ADD CONSTRAINT orders_cancellationline_line_id_3bfd6df1_fk_orders_orderline_id FOREIGN KEY (line_id) REFERENCES public.orders_orderline(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_cartline
    ADD CONSTRAINT orders_cartline_customer_id_762d3402_fk_accounts_user_id FOREIGN KEY (customer_id) REFERENCES public.accounts_user(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_cartline
    ADD CONSTRAINT orders_cartline_variant_id_88b6307b_fk_catalog_variant_id FOREIGN KEY (variant_id) REFERENCES public.catalog_variant(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_goodwillrefund
    ADD CONSTRAINT orders_goodwillrefund_order_id_5b887e42_fk_orders_order_id FOREIGN KEY (order_id) REFERENCES public.orders_order(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_movedorder
    ADD CONSTRAINT orders_movedorder_change_id_b50bbc09_fk_orders_sh FOREIGN KEY (change_id) REFERENCES public.orders_shipdatechange(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_movedorder
    ADD CONSTRAINT orders_movedorder_order_id_01a91813_fk_orders_order_id FOREIGN KEY (order_id) REFERENCES public.orders_order(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_order
    ADD CONSTRAINT orders_order_coupon_claim_id_002fcc94_fk_coupons_claim_id FOREIGN KEY (coupon_claim_id) REFERENCES public.coupons_claim(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_order
    ADD CONSTRAINT orders_order_customer_id_0b76f6a4_fk_accounts_user_id FOREIGN KEY (customer_id) REFERENCES public.accounts_user(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_orderidentity
    ADD CONSTRAINT orders_orderidentity_order_id_b4f04aea_fk_orders_order_id FOREIGN KEY (order_id) REFERENCES public.orders_order(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_orderline
    ADD CONSTRAINT orders_orderline_order_id_17f8f3ef_fk_orders_order_id FOREIGN KEY (order_id) REFERENCES public.orders_order(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_orderline
    ADD CONSTRAINT orders_orderline_stock_id_dbee1c3f_fk_inventory_stock_id FOREIGN KEY (stock_id) REFERENCES public.inventory_stock(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_orderline
    ADD CONSTRAINT orders_orderline_variant_id_0aa9a0d5_fk_catalog_variant_id FOREIGN KEY (variant_id) REFERENCES public.catalog_variant(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_pickedline
    ADD CONSTRAINT orders_pickedline_batch_id_a3e5ac47_fk_orders_pickbatch_id FOREIGN KEY (batch_id) REFERENCES public.orders_pickbatch(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_pickedline
    ADD CONSTRAINT orders_pickedline_line_id_954a01c5_fk_orders_orderline_id FOREIGN KEY (line_id) REFERENCES public.orders_orderline(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_purchaselimit
    ADD CONSTRAINT orders_purchaselimit_customer_id_de8fee56_fk_accounts_user_id FOREIGN KEY (customer_id) REFERENCES public.accounts_user(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_purchaselimit
    ADD CONSTRAINT orders_purchaselimit_product_id_4f9c1b73_fk_catalog_product_id FOREIGN KEY (product_id) REFERENCES public.catalog_product(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_replacement
    ADD CONSTRAINT orders_replacement_for_return_id_41aa0875_fk_orders_return_id FOREIGN KEY (for_return_id) REFERENCES public.orders_return(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_replacement
    ADD CONSTRAINT orders_replacement_new_order_id_714acf3d_fk_orders_order_id FOREIGN KEY (new_order_id) REFERENCES public.orders_order(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_replacement
    ADD CONSTRAINT orders_replacement_order_id_df48a138_fk_orders_order_id FOREIGN KEY (order_id) REFERENCES public.orders_order(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_return
    ADD CONSTRAINT orders_return_order_id_cde1ef50_fk_orders_order_id FOREIGN KEY (order_id) REFERENCES public.orders_order(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_returnline
    ADD CONSTRAINT orders_returnline_exchange_for_id_607460dd_fk_catalog_v FOREIGN KEY (exchange_for_id) REFERENCES public.catalog_variant(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_returnline
    ADD CONSTRAINT orders_returnline_line_id_16b08051_fk_orders_orderline_id FOREIGN KEY (line_id) REFERENCES public.orders_orderline(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_returnline
    ADD CONSTRAINT orders_returnline_returned_in_id_a8215c37_fk_orders_return_id FOREIGN KEY (returned_in_id) REFERENCES public.orders_return(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_savedaddress
    ADD CONSTRAINT orders_savedaddress_customer_id_996f50c2_fk_accounts_user_id FOREIGN KEY (customer_id) REFERENCES public.accounts_user(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_shipdatechange
    ADD CONSTRAINT orders_shipdatechange_product_id_9f2d27d1_fk_catalog_product_id FOREIGN KEY (product_id) REFERENCES public.catalog_product(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_shipment
    ADD CONSTRAINT orders_shipment_order_id_661ed8ed_fk_orders_order_id FOREIGN KEY (order_id) REFERENCES public.orders_order(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_shipmentline
    ADD CONSTRAINT orders_shipmentline_line_id_199620aa_fk_orders_orderline_id FOREIGN KEY (line_id) REFERENCES public.orders_orderline(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_shipmentline
    ADD CONSTRAINT orders_shipmentline_shipment_id_fa484a42_fk_orders_shipment_id FOREIGN KEY (shipment_id) REFERENCES public.orders_shipment(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_staffnote
    ADD CONSTRAINT orders_staffnote_order_id_e9795614_fk_orders_order_id FOREIGN KEY (order_id) REFERENCES public.orders_order(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_surcharge
    ADD CONSTRAINT orders_surcharge_method_id_8401ebc4_fk_orders_shippingmethod_id FOREIGN KEY (method_id) REFERENCES public.orders_shippingmethod(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_swap
    ADD CONSTRAINT orders_swap_line_id_1bb6db0d_fk_orders_orderline_id FOREIGN KEY (line_id) REFERENCES public.orders_orderline(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_swap
    ADD CONSTRAINT orders_swap_old_variant_id_3156cf3e_fk_catalog_variant_id FOREIGN KEY (old_variant_id) REFERENCES public.catalog_variant(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_swap
    ADD CONSTRAINT orders_swap_order_id_c8bdd18b_fk_orders_order_id FOREIGN KEY (order_id) REFERENCES public.orders_order(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_timelineentry
    ADD CONSTRAINT orders_timelineentry_order_id_dc065817_fk_orders_order_id FOREIGN KEY (order_id) REFERENCES public.orders_order(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.orders_weightband
    ADD CONSTRAINT orders_weightband_method_id_23f939f2_fk_orders_sh FOREIGN KEY (method_id) REFERENCES public.orders_shippingmethod(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.payments_dispute
    ADD CONSTRAINT payments_dispute_payment_id_2344937c_fk_payments_payment_id FOREIGN KEY (payment_id) REFERENCES public.payments_payment(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.payments_moneyentry
    ADD CONSTRAINT payments_moneyentry_dispute_id_bf1ee38e_fk_payments_dispute_id FOREIGN KEY (dispute_id) REFERENCES public.payments_dispute(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.payments_moneyentry
    ADD CONSTRAINT payments_moneyentry_payment_id_50f79a51_fk_payments_payment_id FOREIGN KEY (payment_id) REFERENCES public.payments_payment(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.payments_moneyentry
    ADD CONSTRAINT payments_moneyentry_refund_id_c3facabd_fk_payments_refund_id FOREIGN KEY (refund_id) REFERENCES public.payments_refund(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.payments_refund
    ADD CONSTRAINT payments_refund_payment_id_a70693f7_fk_payments_payment_id FOREIGN KEY (payment_id) REFERENCES public.payments_payment(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.payments_sandboxdispute
    ADD CONSTRAINT payments_sandboxdisp_charge_id_b5fd1b02_fk_payments_ FOREIGN KEY (charge_id) REFERENCES public.payments_sandboxcharge(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.payments_sandboxrefund
    ADD CONSTRAINT payments_sandboxrefu_charge_id_68665b60_fk_payments_ FOREIGN KEY (charge_id) REFERENCES public.payments_sandboxcharge(id) DEFERRABLE INITIALLY DEFERRED;
ALTER TABLE ONLY public.shop_fileimport
    ADD CONSTRAINT shop_fileimport_uploaded_by_id_b66db0d5_fk_accounts_user_id FOREIGN KEY (uploaded_by_id) REFERENCES public.accounts_user(id) DEFERRABLE INITIALLY DEFERRED;
