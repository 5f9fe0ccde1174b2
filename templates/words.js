// The scripts' sentences in the reader's language. A value fills each {place}.
const WORDS = {{ script_words() | tojson }};
const _ = (key, values = {}) => (WORDS[key] ?? key).replace(/\{(\w+)\}/g, (place, name) => values[name]);
