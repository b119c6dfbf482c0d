"""The few words that frequencies and spelling habits get wrong. All of these lists are model-labelled."""


def table(entries: str) -> dict[str, str]:
    """Map spellings to Devanagari, from entries of the form `देवनागरी=spelling,spelling`."""
    pairs = (entry.split("=") for entry in entries.split())
    return {spelling: word for word, spellings in pairs for spelling in spellings.split(",")}


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Hindi wherever they stand. The English list has many of them, from names and social media.
ALWAYS_HINDI = table("""
    है=hai हैं=hain,hein हूँ=hoon,hu,hoo हो=ho था=tha का=ka की=ki,kee के=ke को=ko से=se ने=ne में=mein पे=pe
    या=ya और=aur भी=bhi तो=toh जी=ji आप=aap यह=yeh ये=ye वह=woh,voh वो=wo,vo अब=ab कल=kal आज=aaj क्या=kya
    कब=kab हाँ=haan,haa नहीं=nahi,nahin,nhi,nahee फिर=phir,fir क्यों=kyun,kyon,kyu,kyo,kyoon
    क्योंकि=kyunki,kyuki,kyonki,kyoki,kyunke ठीक=theek,thik अच्छा=accha,acha,achha,achcha बिल्कुल=bilkul
    ज़रूर=zaroor,zarur अरे=arre,arey,arrey बहुत=bahut,bohot,bahot,bohut,bhot,bht,boht,bhut
    नमस्ते=namaste,namastey नमस्कार=namaskar,namaskaar शुक्रिया=shukriya अलविदा=alvida हाँजी=haanji,hanji
    धन्यवाद=dhanyavad,dhanyawad,dhanyavaad,dhanyawaad कृपया=kripya,kripaya,krupya,krupaya
""")

# Read this way in a Hindi clause, but no sign of one: they are irregular, or English words too.
IN_HINDI = table("""
    में=me है=h के=k न=n आ=a सो=so अरे=are हाँ=ha,han सुन=sun हट=hat पैर=pair बाद=bad बार=bar दूर=door मन=man
    बंद=band पेट=pet बीस=bees डाले=dale आगे=age बनाना=banana पीने=pine लाने=lane सिर=sir कटे=kate चाय=chai
    तय=tai तीन=tin ला=la हद=had माँ=ma अभी=abi करूँ=kru नहीं=ni पहले=phle कुछ=kucch कहीं=kahi साहब=saab
    छह=chhe,che,cheh,chheh,chhah गाँव=gaon,gaanv पाँव=paon जगह=jaga वजह=waja,vaja सुबह=subha,subeh
    रुपये=rupay,rupey,rupe,rupaiye चाहिए=chaiye,chaie,chahye ज़्यादा=zada,jada,zaada,jaada तुम्हें=tumhe
    मुड़=mud लेन-देन=len-den सामान=saman,samaan पहुँच=phuch,pohoch,pahoch,pohonch
""")

# The last parts of names from all over India, most of which a list of Hindi words does not teach.
NAME_ENDINGS = table("""
    नगर=nagar पुरम=puram पुर=pur,pore पुरा=pura गढ़=garh गंज=ganj,gunj वाड़ी=wadi,vadi वाड़ा=wada गाँव=gaon
    हल्ली=halli पल्ली=palli,pally,palle पाक्कम=pakkam पट्टनम=patnam,pattinam चेरी=chery,cherry कुलम=kulam
    पेट=pet,pete कोट=kot घाट=ghat बाग़=bagh कुमार=kumar नाथ=nath नाथन=nathan मूर्ति=murthy,murthi,moorthy
    स्वामी=swamy,swami,samy राजन=rajan रामन=raman कृष्णन=krishnan चार्य=charya प्रीत=preet जीत=jeet,jit
    दीप=deep वाल=wal वाला=wala राज=raj कर=kar जी=jee मणियन=manian मण्यम=manyam,maniam
""")

# English even in a Hindi clause, though a Hindi word can be spelt the same.
ALWAYS_ENGLISH = word_set("""
    our am we film sim inch gram gel gem gems jam rum van aka pan salon ai pile rep rod vein
    vain vest patron pest baton pun wed bee tee wee int res pres grin dew dub jun
""")

TITLES = word_set("ji sir madam ma'am mam sahab")

# Far commoner on a call about money, parcels or health than in the news and posts that the list counts.
SERVICE_WORDS = word_set("""
    लीजिए लीजिएगा दीजिए दीजिएगा कीजिए कीजिएगा पीजिए पीजिएगा किससे कटेगा कटेगी कटेंगे बचे जितने खुल्ले खराश गरारे
""")
SERVICE_VERBS = word_set("भिजवा मँगवा मँगा दिलवा दोहरा लौटा चुका सुलझा घबरा खटखटा जाँच परख अटक बरत")
